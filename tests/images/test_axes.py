# ruff: noqa: RUF001
import itertools

import numpy as np
import pytest
from matplotlib import style, ticker
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageFilter

from plotsignal.readers.images.axes import Axes, arrange, read_axes
from plotsignal.readers.images.axes.numbers import split_labels, to_number, to_offset
from plotsignal.readers.images.axes.scales import Tick, fit_scale
from plotsignal.readers.images.axes.spelling import probability, spell
from plotsignal.readers.images.axes.text import Line, mended


def read(figure, models, damage=lambda image: image):
    """Each panel's axes as read, after checking that no scale that was read is wrong."""
    (canvas := FigureCanvasAgg(figure)).draw()
    image = damage(Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB"))
    zoom, panels = image.width / figure.bbox.width, [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    boxes = (
        np.array([axes.bbox.extents[[0, 3, 2, 1]] for axes in panels]) * zoom * (1, -1, 1, -1) + (0, image.height) * 2
    )
    found = read_axes(image, boxes, models)
    for axes, box, own in zip(panels, boxes, found, strict=True):
        for scale, limits, ends in ((own.x, axes.get_xlim(), box[[0, 2]]), (own.y, axes.get_ylim(), box[[3, 1]])):
            if scale:
                assert scale.pixels(limits) == pytest.approx(ends, abs=0.015 * abs(ends[1] - ends[0]))
                assert scale.pixels(scale.values(ends)) == pytest.approx(ends)
                assert scale.is_reversed == (limits[0] > limits[1])
    return found


def plot(size=(6.4, 4.8), dpi=100, **settings):
    figure = Figure(size, dpi, layout="constrained")
    axes = figure.add_subplot(**settings)
    axes.scatter(*np.random.default_rng(0).random((2, 80)), transform=axes.transAxes)
    return figure


@pytest.mark.parametrize(
    ("limits", "scale"),
    [
        ((-3.2, 2.9), "linear"),
        ((-0.17, -0.04), "linear"),
        ((950, 120), "linear"),
        ((1e6, 7.5e6), "linear"),
        ((-4e-7, 3e-7), "linear"),
        ((20_000.01, 20_000.09), "linear"),
        ((0.002, 3000), "log"),
    ],
)
def test_both_scales_are_read(limits, scale, models):
    (axes,) = read(plot(xscale=scale, yscale=scale, xlim=limits, ylim=limits), models)
    assert axes.x.is_log == axes.y.is_log == (scale == "log")


@pytest.mark.parametrize("label", ["{x:,.0f}", "{x:.0f}%", "${x:,.2f}", "{x:.1e}"])
def test_formatted_and_upright_labels_are_read(label, models):
    figure = plot(xlim=(0, 4300), ylim=(-1200, 2300))
    for axis in (figure.axes[0].xaxis, figure.axes[0].yaxis):
        axis.set(major_locator=ticker.MultipleLocator(1000), major_formatter=ticker.StrMethodFormatter(label))
    for text in figure.axes[0].get_yticklabels():
        text.set(rotation=90, va="center")
    (axes,) = read(figure, models)
    assert axes.x and axes.y


@pytest.mark.parametrize(
    ("theme", "size", "dpi"), [("ggplot", (4, 3), 65), ("dark_background", (6, 4), 300), ("default", (18, 10), 100)]
)
def test_titles_are_read_at_any_size_and_in_any_theme(theme, size, dpi, models):
    titles = {"title": "Wages by region", "xlabel": "Theoretical Quantiles", "ylabel": "Std. Pearson resid."}
    with style.context(theme):
        (axes,) = read(plot(size, dpi, **titles), models)
    assert [axes.title, axes.x_title, axes.y_title] == list(titles.values())
    assert axes.x and axes.y


def test_facets_get_the_axes_and_titles_that_they_share(models):
    figure = Figure((8, 5), layout="constrained")
    for number, axes in enumerate(figure.subplots(2, 3, sharex="col", sharey="row").flat):
        axes.set(title=f"Region {number + 1}", xlim=(0, 10 ** (number % 3 + 1)), ylim=(-number // 3 - 1, 2))
    figure.supxlabel("Predicted"), figure.supylabel("Actual")
    found = read(figure, models)
    assert all(axes.x and axes.y for axes in found)
    assert [(a.title, a.x_title, a.y_title) for a in found] == [
        (f"Region {n + 1}", "Predicted", "Actual") for n in range(6)
    ]


def test_axes_that_cross_inside_the_panel_or_stand_on_the_far_sides_are_read(models):
    crossing, far = plot(xlim=(-25, 45), ylim=(-3.5, 4.5)), plot(xlim=(5, 45), ylim=(-3.5, 4.5))
    crossing.axes[0].spines[["left", "bottom"]].set_position("zero")
    far.axes[0].xaxis.tick_top(), far.axes[0].yaxis.tick_right()
    assert all(axes.x and axes.y for figure in (crossing, far) for axes in read(figure, models))


def test_what_is_no_linear_or_log_scale_is_null(models):
    dates = plot(xlim=np.array(["2020-01-01", "2020-08-01"], "datetime64[D]"), yscale="symlog", ylim=(-300, 300))
    bare = plot(xticks=[0.2, 0.5, 0.8], xticklabels=["low", "mid", "high"], yticks=[])
    bare.colorbar(bare.axes[0].collections[0])
    assert [(axes.x, axes.y) for figure in (dates, bare) for axes in read(figure, models)] == [(None, None)] * 2


@pytest.mark.parametrize("seed", range(12))
def test_a_blur_leaves_a_scale_right_or_null(seed, models):
    rng = np.random.default_rng(seed)
    xlim, ylim = np.sort(rng.normal(size=(2, 2))) * 10.0 ** rng.integers(-7, 8, (2, 1))
    blur = ImageFilter.GaussianBlur(rng.uniform(0.5, 2))
    assert len(read(plot(xlim=xlim, ylim=ylim), models, lambda image: image.filter(blur).resize((448, 336)))) == 1


def test_a_blank_image_has_no_axes(models):
    assert read_axes(Image.new("RGB", (40, 30), "white"), np.array([[2.0, 2, 38, 28]]), models) == [Axes()]


@pytest.mark.parametrize(
    ("label", "value"),
    [
        *{"-0.5": -0.5, ".25": 0.25, "1,250": 1250, "12 500": 12_500, "-$30": -30, "45%": 45, "1e+05": 1e5}.items(),
        *{"2.5k": 2500, "3M": 3e6, "10⁻³": 1e-3, "2×10⁴": 2e4, "2⁵": 32}.items(),
        *dict.fromkeys(["05", "1,25", "1.", "2021-03", "-", "", "k", "1..5"]).items(),
    ],
)
def test_a_label_is_its_number_or_none(label, value):
    assert to_number(label) == (value and pytest.approx(value))


def test_offsets_and_crowded_labels_are_parsed():
    assert [to_offset(text) for text in ("1e6", "×10⁻²", "-1.5e3", "1e-5+2", "e6")] == [
        (1e6, 0),
        (0.01, 0),
        (1, -1500),
        (1e-5, 2),
        None,
    ]
    assert split_labels("0.250.500.75") == [("0.25", 1 / 6), ("0.50", 0.5), ("0.75", 5 / 6)]
    assert [label for label, _ in split_labels("-2,000-1,000 0")] == ["-2,000", "-1,000", "0"]


def ends(labels, sureness=1.0, pixels=None):
    """The values at 0 and 400 pixels, for labels 100 pixels apart."""
    pixels = pixels or range(0, 1000, 100)
    ticks = [Tick(pixel, label, sureness, True) for pixel, label in zip(pixels, labels.split(), strict=False)]
    scale = fit_scale(ticks, 400, 10, is_vertical=False)
    return scale and pytest.approx(scale.values([0, 400]).tolist(), rel=0.01, abs=1e-9)


@pytest.mark.parametrize(
    ("labels", "sureness", "expected"),
    [
        ("0 10 28 30 40 50", 1, [0, 40]),
        ("0 10 20 70 80", 1, None),
        ("10 -20 30 -40 50", 1, [10, 50]),
        ("-50 40 30 20 10", 1, None),
        ("-50 40 30 -20 10", 1, None),
        ("0 1 4 9 16", 1, None),
        ("1,000 2,000 3,000", 1, [1000, 5000]),
        ("0,5 1,0 1,5", 1, [0.5, 2.5]),
        ("100 101 102", 1, [100, 104]),
        ("1 10 100", 1, [1, 10_000]),
        ("-10¹ 0 10¹", 1, None),
        ("15 20 25", 0.5, None),
        ("15 20 25", 0.8, [15, 35]),
        ("1.5 2.0 2.5", 0.7, None),
        ("25 20 15", 0.8, None),
        ("0 5", 1, [0, 20]),
        ("0 5", 0.9, None),
        ("10¹ 10²", 1, [10, 100_000]),
        ("1 50", 1, None),
    ],
)
def test_labels_must_bear_each_other_out(labels, sureness, expected):
    assert ends(labels, sureness) == expected


def test_a_log_axis_may_show_first_digits_alone_and_a_few_close_labels_do_not_span_an_axis():
    assert ends("10 2 5 100 2 5 1000", pixels=[0, 60, 140, 200, 260, 340, 400]) == [10, 1000]
    assert ends("2 4 8") is None
    assert ends("1 2 3", pixels=[0, 20, 40]) is None


def line(text, x, y, sureness=1.0):
    return Line(text, (x - 4 * len(text), y - 5, x + 4 * len(text), y + 5), 0, 10, sureness)


@pytest.mark.parametrize(
    ("note", "sureness", "top"), [("1e6", 1, 4e6), ("1e6", 0.6, None), ("le6", 1, None), ("(a)", 1, 4)]
)
def test_a_multiplier_is_applied_or_else_leaves_the_axis_null(note, sureness, top):
    labels = [line(str(value), 88, 400 - 75 * value) for value in range(5)]
    (axes,) = arrange([*labels, line(note, 112, 90, sureness)], np.array([[100.0, 100, 500, 400]]))
    assert (axes.y and axes.y.values(100)) == (top and pytest.approx(top))


def test_a_panel_with_labels_of_its_own_does_not_take_its_neighbours():
    panels = np.array([[100.0, 100, 300, 400], [380, 100, 580, 400]])
    labels = [line(str(value), 88, 400 - 75 * value) for value in range(5)]
    assert arrange(labels, panels)[1].y
    assert not arrange([*labels, line("7", 368, 200)], panels)[1].y
    assert not arrange([*labels, line("low", 360, 300), line("top", 360, 200)], panels)[1].y


def test_overlapping_pieces_of_a_line_are_mended_and_neighbours_are_not():
    boxes, _ = mended(np.array([[0.0, 0, 40, 10], [30, 0, 60, 10], [59, 0, 90, 10]]), np.zeros(3, bool))
    assert boxes.tolist() == [[0, 0, 60, 10], [59, 0, 90, 10]]


def test_the_probability_of_a_spelling_is_the_sum_over_its_paths():
    chances = np.random.default_rng(0).dirichlet(np.ones(3), 6).astype(np.float32)
    spellings = {}
    for path in itertools.product(range(3), repeat=6):
        letters = tuple(code for code, _ in itertools.groupby(path) if code)
        spellings[letters] = spellings.get(letters, 0) + chances[range(6), path].prod()
    for letters, chance in spellings.items():
        assert probability(np.array(letters, np.int64), chances) == pytest.approx(chance, rel=1e-4)


def test_a_letter_that_may_be_in_either_of_two_frames_is_spelt_once():
    letters, sureness = spell(np.log(np.array([[0.4, 0.6], [1, 1e-9], [0.4, 0.6]], np.float32)))
    assert (letters.tolist(), sureness) == ([1], pytest.approx(0.48))
