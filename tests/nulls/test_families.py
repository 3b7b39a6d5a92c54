import numpy as np
import pytest
import statsmodels.api as sm

from benchmarks.verdict.judge import residual_plot
from plotsignal.residuals.glm import on_response_scale


def fit(rng, family, bend=0.0, n=600):
    x = rng.standard_normal(n)
    mean = family.link.inverse(0.3 + 0.7 * x + bend * x**2)
    response = rng.binomial(1, mean) if isinstance(family, sm.families.Binomial) else rng.poisson(mean)
    return response, sm.GLM(response, sm.add_constant(x), family).fit()


@pytest.mark.parametrize("family", [sm.families.Binomial(), sm.families.Poisson()], ids=["logistic", "Poisson"])
@pytest.mark.parametrize("form", ["resid_deviance", "resid_pearson", "resid_response"])
@pytest.mark.parametrize("scale", ["mean", "linear"])
@pytest.mark.parametrize("decimals", [4, 15])
def test_every_spelling_gets_the_answer_of_the_response(client, rng, family, form, scale, decimals):
    _, model = fit(rng, family)
    columns = {".fitted": model.predict(which=scale), ".resid": getattr(model, form)}
    body = {name: values.round(decimals).tolist() for name, values in columns.items()}
    answer = client.post("/v1/classify", json=body).json
    is_poisson, found = isinstance(family, sm.families.Poisson), answer["input"]
    assert (answer["verdict"], found["family"], found["link"]) == (
        ("null", "poisson", "log") if is_poisson else ("null", "binomial", "logit")
    )
    assert answer["loss"]["value"] == pytest.approx(np.mean(abs(model.resid_response) ** (2 - is_poisson)), rel=1e-3)
    is_plain = (form, scale) == ("resid_response", "mean")
    assert [warning["code"] for warning in answer["warnings"]] == ["glm_residuals"] * (not is_plain)


def test_a_missed_curve_is_found_and_drawn(client, rng):
    _, model = fit(rng, sm.families.Binomial(), bend=-0.7)
    body = {".fitted": model.predict(which="linear").tolist(), ".resid": model.resid_deviance.tolist()}
    assert client.post("/v1/classify", json=body).json["pattern"] == "nonlinear"
    assert client.post("/v1/plot", json=body).headers["X-Verdict"] == "signal"
    lineup = client.post("/v1/lineup", json=body).json
    assert client.post("/v1/lineup/evaluate", json=lineup).json["pick"] == lineup["position"]


def test_other_residuals_are_left_alone(rng):
    for _ in range(3000):
        n, (centre, width, spread) = rng.integers(10, 40), 10 ** rng.uniform(-4, 5, 3)
        plot = residual_plot(rng.choice([-1, 1]) * centre + width * rng.random(n), spread * rng.standard_normal(n))
        assert on_response_scale(plot) is plot


@pytest.mark.parametrize("form", ["resid_deviance", "resid_pearson"])
@pytest.mark.parametrize("scale", ["mean", "linear"])
def test_overdispersed_counts_come_back(rng, form, scale):
    x = rng.standard_normal(400)
    response = rng.negative_binomial(2, 2 / (2 + np.exp(1 + 0.6 * x)))
    model = sm.GLM(response, sm.add_constant(x), sm.families.NegativeBinomial(alpha=0.47)).fit()
    plot = on_response_scale(residual_plot(model.predict(which=scale), getattr(model, form)))
    assert plot.x + plot.y == pytest.approx(response)


def test_working_residuals_come_back(rng):
    response, model = fit(rng, sm.families.Binomial())
    plot = on_response_scale(residual_plot(model.mu, model.resid_working))
    assert plot.x + plot.y == pytest.approx(response)


def test_the_response_is_not_blamed_for_its_residuals(client, rng):
    response, model = fit(rng, sm.families.Binomial())
    columns = {"y": response, "x": model.model.exog[:, 1], ".fitted": model.predict(which="linear")}
    columns |= {".resid": model.resid_deviance, ".stdresid": 1.01 * model.resid_deviance}
    answer = client.post("/v1/classify/batch?against=all", json={k: v.tolist() for k, v in columns.items()}).json
    assert {result["id"]: result["verdict"] for result in answer["results"]} == {"x": "null", ".fitted": "null"}
