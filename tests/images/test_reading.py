"""Plots drawn by matplotlib, through the bundled networks."""

import io

import numpy as np
import pytest
from matplotlib import style
from PIL import Image, ImageDraw
from scipy.spatial import KDTree

from plotsignal.errors import Unusable
from plotsignal.readers.images import read_panels, read_plot

LIMIT = 40_000_000
X, Y = np.random.default_rng(1).uniform(size=(2, 120))
STEPS = np.linspace(0, 5, 40)


def scatter(**look):
    return lambda figure: figure.add_subplot().scatter(X, Y, **look)


def assert_found(plot, centres, within=4, share=0.95):
    found = plot.reading.pixels
    assert np.mean(KDTree(found).query(centres)[0] < within) >= share
    assert np.mean(KDTree(centres).query(found)[0] < within) >= share + 0.03
    assert len(found) == pytest.approx(len(centres), rel=1.03 - share)


@pytest.mark.parametrize(
    "look",
    [{}, {"s": 4}, {"marker": "+"}, {"facecolor": "none", "edgecolor": "k"}, {"alpha": 0.3}, {"c": X, "marker": "s"}],
    ids=["filled", "tiny", "crosses", "open", "translucent", "coloured"],
)
def test_points_sit_on_their_markers(draw, models, look):
    drawn = draw(scatter(**look))
    plot = read_plot(drawn.file(), "scatter", models, LIMIT)
    assert_found(plot, drawn.centres[0])
    assert (plot.source, plot.warnings) == ("image", ())


@pytest.mark.parametrize("dpi", [40, 200, 500])
def test_from_thumbnails_to_print(draw, models, dpi):
    drawn = draw(scatter(), dpi=dpi)
    assert_found(read_plot(drawn.file(), "scatter", models, LIMIT), drawn.centres[0], max(2, dpi / 25), 0.9)


def test_a_lossy_file(draw, models):
    drawn = draw(scatter())
    drawn.image = drawn.image.convert("RGB")
    assert_found(read_plot(drawn.file("JPEG", quality=60), "scatter", models, LIMIT), drawn.centres[0])


def test_white_markers_on_a_transparent_page(draw, models):
    with style.context("dark_background"):
        drawn = draw(scatter(color="white"), transparent=True)
    assert_found(read_plot(drawn.file(), "scatter", models, LIMIT), drawn.centres[0])


def test_a_plot_on_a_dark_desktop(draw, models):
    drawn = draw(scatter())
    desktop = Image.new("RGB", (1500, 1000), (35, 35, 45))
    desktop.paste(drawn.image, (500, 300))
    drawn.image = desktop
    assert_found(read_plot(drawn.file(), "scatter", models, LIMIT), drawn.centres[0] + (500, 300))


def test_lines_text_and_side_plots_are_not_points(draw, models):
    def paint(figure):
        axes, side = figure.subplots(1, 2, width_ratios=[5, 1])
        axes.scatter(X, Y)
        axes.axhline(0.5, color="k", linestyle="--")
        axes.plot([0, 1], [0.2, 0.9], color="red")
        axes.text(0.02, 1.07, "loss 0.00, good so far")
        axes.set(title="Residuals", ylim=(-0.05, 1.15))
        axes.grid(linestyle=":")
        side.hist(Y, orientation="horizontal")
        side.set_yticks([])

    drawn = draw(paint)
    assert_found(read_plot(drawn.file(), "scatter", models, LIMIT), drawn.centres[0])


def test_a_legend_over_the_points_is_reported(draw, models):
    def paint(figure):
        scatter(label="held-out rows")(figure)
        figure.axes[0].set(xticks=[], yticks=[])
        figure.legend(loc=(0.6, 0.7), title="Data set", framealpha=1)

    plot = read_plot(draw(paint).file(), "scatter", models, LIMIT)
    ((left, bottom, right, top),) = plot.reading.covers
    # The legend spans 384 to 530 and -144 to -97.
    assert left < 390 < 525 < right and bottom < -140 < -100 < top
    assert (right - left) * (top - bottom) < 4 * 146 * 47
    assert [notice.code for notice in plot.warnings] == ["covered"]


def test_overplotting_is_estimated_and_reported(draw, models):
    x, noise = np.random.default_rng(2).normal(size=(2, 3000))
    plot = read_plot(draw(lambda figure: figure.add_subplot().scatter(x, x + noise)).file(), "scatter", models, LIMIT)
    assert [notice.code for notice in plot.warnings] == ["overplotted"]
    assert np.corrcoef(plot.x, plot.y)[0, 1] == pytest.approx(np.corrcoef(x, x + noise)[0, 1], abs=0.05)


@pytest.mark.parametrize(("rows", "columns", "count"), [(1, 2, 2), (4, 5, 20), (3, 3, 7)])
def test_panels_come_in_reading_order(draw, models, rows, columns, count):
    def paint(figure):
        for index in range(count):
            axes = figure.add_subplot(rows, columns, index + 1, xticks=[], yticks=[])
            axes.scatter(X[index : index + 60], Y[:60], s=10, alpha=0.6)
            axes.set_title(index + 1, fontsize=9, pad=2)

    drawn = draw(paint, size=(9, 7))
    for plot, centres in zip(read_panels(drawn.file(), "scatter", models, LIMIT), drawn.centres, strict=True):
        assert_found(plot, centres, 3, 0.88)


OTHERS = {
    "bars": lambda figure: figure.add_subplot().bar(range(8), Y[:8]),
    "histogram": lambda figure: figure.add_subplot().hist(Y, 20),
    "line": lambda figure: figure.add_subplot().plot((Y - 0.5).cumsum()),
    "marked line": lambda figure: figure.add_subplot().plot(Y[:20], marker="o"),
    "heat map": lambda figure: figure.add_subplot().imshow(Y.reshape(10, 12)),
    "text": lambda figure: figure.text(0.05, 0.1, "No plot today, only words. 0.1, 0.2, 0.3 and so on.\n" * 20),
    "contours": lambda figure: figure.add_subplot().contour(np.outer(np.sin(STEPS), np.cos(1.3 * STEPS)), 12).clabel(),
    "empty axes": lambda figure: figure.add_subplot(),
    "blank": lambda figure: None,
}


@pytest.mark.parametrize("name", OTHERS)
def test_other_pictures_are_refused(draw, models, name):
    with pytest.raises(Unusable) as refusal:
        read_plot(draw(OTHERS[name]).file(), "scatter", models, LIMIT)
    assert refusal.value.code == "not_a_scatterplot"


@pytest.mark.parametrize("size", [(1, 1), (3, 5000), (5000, 2), (17, 17)])
def test_odd_shapes_are_refused(draw, models, size):
    drawn = draw(scatter())
    drawn.image = drawn.image.resize(size)
    with pytest.raises(Unusable):
        read_plot(drawn.file(), "scatter", models, LIMIT)


@pytest.mark.parametrize(("width", "diameter"), [(700, 4), (1400, 5), (1400, 8)])
def test_a_sparse_cloud_on_bare_paper_is_one_plot_with_each_marker_once(models, width, diameter):
    for seed in range(4):
        image = Image.new("RGB", (4 * width, 3 * width), "white")
        for centre in np.random.default_rng(seed).uniform(0.05, 0.95, (50, 2)) * image.size:
            ImageDraw.Draw(image).circle(tuple(centre), 2 * diameter, "black")
        image.reduce(4).save(file := io.BytesIO(), "PNG", compress_level=1)
        (plot,) = read_panels(file.getvalue(), None, models, LIMIT)
        assert len(plot.x) == pytest.approx(50, abs=5)
