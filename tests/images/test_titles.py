import pytest

from plotsignal.readers.images.titles import meanings


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Residuals vs Fitted", {"residual", "predicted"}),
        ("Reslduals", {"residual"}),
        ("Fittted", {"predicted"}),
        ("Normal Q-Q", {"theoretical", "qq"}),
        (".std.resid", {"standardised", "residual"}),
        ("y_pred", {"predicted"}),
        ("ŷ", {"predicted"}),
        ("PredictedPrice", {"predicted"}),
        ("Résidus", {"residual"}),
        ("Scale-Location", {"spread"}),
        ("Residents", set()),
        ("Filter size", set()),
        ("Average", set()),
    ],
)
def test_titles_are_understood_despite_a_wrong_letter(title, expected):
    assert meanings(title) == expected
