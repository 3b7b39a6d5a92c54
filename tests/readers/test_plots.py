import numpy as np
import pytest
from scipy import stats


def table(*names):
    return {name: [position + 1.0, 10.0 * position, 7.0] for position, name in enumerate(names)}


@pytest.mark.parametrize(
    ("names", "query", "kind", "columns"),
    [
        ("Y X other", {}, "scatter", {"x": "X", "y": "Y"}),
        ("weight mpg", {}, "scatter", {"x": "weight", "y": "mpg"}),
        ("y age", {}, "scatter", {"x": "age", "y": "y"}),
        ("x y .fitted .resid", {}, "residual", {"fitted": ".fitted", "residuals": ".resid"}),
        ("fitted residual Actual Predicted", {}, "residual", {"y_true": "Actual", "y_pred": "Predicted"}),
        ("x residuals", {}, "residual", {"x": "x", "residuals": "residuals"}),
        ("a b y_true y_pred", {"x": "A", "y": "b"}, "scatter", {"x": "a", "y": "b"}),
        ("a y_true y_pred", {"x": "a"}, "residual", {"x": "a", "y_true": "y_true", "y_pred": "y_pred"}),
        ("y_true y_pred", {"x": "y_pred"}, "residual", {"x": "y_pred", "y_true": "y_true", "y_pred": "y_pred"}),
        ("y_true y_pred", {"x": "y_true"}, "residual", {"x": "y_true", "y_true": "y_true", "y_pred": "y_pred"}),
        ("a b residuals", {"x": "a"}, "residual", {"x": "a", "residuals": "residuals"}),
        ("a b y", {"x": "a"}, "scatter", {"x": "a", "y": "y"}),
        ("a b", {"y": "a"}, "scatter", {"x": "b", "y": "a"}),
        ("x y", {"y": "x"}, "scatter", {"x": "y", "y": "x"}),
        ("a b store", {"unit": "store"}, "scatter", {"x": "a", "y": "b", "unit": "store"}),
        ("price prediction z", {"y_true": "price"}, "residual", {"y_true": "price", "y_pred": "prediction"}),
        ("x y", {"kind": "residual"}, "residual", {"x": "x", "y": "y"}),
        ("fitted residuals", {"kind": "qq"}, "qq", {"residuals": "residuals"}),
        ("effect", {"kind": "qq"}, "qq", {"y": "effect"}),
    ],
)
def test_columns_and_kind(read, names, query, kind, columns):
    plot = read(table(*names.split()), **query)
    assert (plot.kind, plot.columns) == (kind, columns)


@pytest.mark.parametrize(
    ("names", "query", "code"),
    [
        ("a b c", {}, "ambiguous_columns"),
        ("a", {}, "ambiguous_columns"),
        ("y_true target y_pred", {}, "ambiguous_columns"),
        ("a b c", {"y_true": "a"}, "ambiguous_columns"),
        ("a b", {"x": "c"}, "unknown_column"),
        ("a b c", {"y": "a", "residuals": "b"}, "conflicting_options"),
    ],
)
def test_unclear_columns(refusal, names, query, code):
    error = refusal(table(*names.split()), **query)
    assert error.code == code
    assert code == "conflicting_options" or all(repr(name) in error.detail for name in names.split())


def test_residuals_against_another_column_keep_their_predictions(read):
    plot = read({"age": [30, None, 50], "y_true": [True, True, False], "y_pred": [0.75, 0.5, 0.25]}, x="age")
    assert (plot.x.tolist(), plot.y.tolist(), plot.fitted.tolist()) == ([30, 50], [0.25, -0.25], [0.75, 0.25])


@pytest.mark.parametrize("labels", [["cat", "dog"], [True, False]])
def test_class_labels_are_not_predictions(refusal, labels):
    assert "probabilities" in refusal({"y_true": labels, "y_pred": labels}).detail


def test_overflow_is_refused(refusal):
    assert "row 3" in refusal({"y_true": [None, 1, 1e308], "y_pred": [1, 1, -1e308]}).detail


def test_labels_are_groups_and_na_is_one(read):
    plot = read("x,y\nNA,1\nEU,2\n,3\nNA,4\nEU,5\nAS,\n")
    assert (plot.x_type, plot.labels, plot.x.tolist(), plot.dropped) == ("group", ("EU", "NA"), [1, 0, 1, 0], 2)


def test_values_in_an_unknown_notation_are_not_groups(refusal):
    assert refusal({"x": [f"{n} kg" for n in range(20)], "y": list(range(20))}).code == "too_many_groups"


def test_a_date_and_one_number_need_no_names(read):
    assert read("day,sales\n2024-01-01,5\n2024-01-02,6\n").columns == {"x": "day", "y": "sales"}


def test_units_are_exact_and_ignore_row_order(read):
    rows = [f"{n},{n},{2**60 + n % 3}\n" for n in range(6)]
    assert read("x,y,id\n" + "".join(rows), unit="id").units.tolist() == [0, 1, 2, 0, 1, 2]
    assert read("x,y,id\n" + "".join(rows[::-1]), unit="id").units.tolist() == [2, 1, 0, 2, 1, 0]


def test_qq_pairs_each_value_with_its_normal_quantile(read):
    sample = np.random.default_rng(0).normal(size=200)
    plot = read(sample.tolist(), kind="qq")
    assert plot.y.tolist() == sample.tolist()
    assert plot.x[plot.y_order] == pytest.approx(stats.probplot(sample, fit=False)[0], abs=0.04)


def test_a_reference_shares_columns_and_labels(read):
    new = {"zone": ["b", "c", "b", "c"], "y_true": [1, 2, 3, 4], "y_pred": [0, 0, 1, 1]}
    old = {"Y_PRED": [1, 1, 1, 1], "y_true": [2, 3, 4, 5], "zone": ["a", "b", "a", "b"]}
    plot = read({**new, "reference": old}, x="zone")
    assert plot.labels == plot.reference.labels == ("a", "b", "c")
    assert (plot.x.tolist(), plot.reference.x.tolist()) == ([1, 2, 1, 2], [0, 1, 0, 1])
    assert plot.reference.y.tolist() == [1, 2, 3, 4]


def test_a_bad_reference_is_named(refusal):
    assert refusal({**table("y_true", "y_pred"), "reference": table("a", "b")}).detail.startswith("In the reference")
    assert refusal({**table("x", "y"), "reference": table("x", "y")}).code == "conflicting_options"


def test_an_accent_is_one_label_however_it_is_encoded(read):
    assert read({"x": ["caf\u00e9", "cafe\u0301", "bar", "bar"], "y": [1, 2, 3, 4]}).labels == ("bar", "caf\u00e9")


@pytest.mark.parametrize("names", [("y_test", "y_pred"), ("y", "yhat"), ("observed", "fitted")])
def test_everyday_names_for_predictions_make_residuals(read, names):
    plot = read(table(*names))
    assert (plot.kind, plot.columns) == ("residual", dict(zip(("y_true", "y_pred"), names, strict=True)))
    assert read(table(*names), kind="scatter").kind == "scatter"
