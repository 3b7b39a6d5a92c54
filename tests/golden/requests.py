"""One request of every kind. Effects are modest, since a p-value at its floor would hide a change."""

import io

import numpy as np
from PIL import Image, ImageDraw


def table(**columns):
    """Rounded, so that the last bits of this machine's arithmetic have no say."""
    return {name: (np.round(v, 8) if v.dtype.kind == "f" else v).tolist() for name, v in columns.items()}


def draw(seed, n):
    rng = np.random.default_rng(seed)
    return rng, rng.uniform(-1, 1, n), rng.normal(size=n)


def scatter(seed, n=150, digits=8):
    _, x, e = draw(seed, n)
    return table(x=x.round(digits), y=(16 * x**2 / n**0.5 + e).round(digits))


def least_squares(seed, n=200, df=30):
    rng, x, _ = draw(seed, n)
    y = 3 * x + 10 * x**2 / n**0.5 + rng.standard_t(df, n)
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    return table(fitted=fitted, residuals=y - fitted)


def predictions(seed, n=200, shift=0.0, fan=0.0, **more):
    _, x, e = draw(seed, n)
    return table(y_true=10 + 3 * x + shift + e * np.exp(fan * x), y_pred=10 + 3 * x, **more)


def classifier(seed, n=400):
    rng, x, _ = draw(seed, n)
    return table(y_true=rng.binomial(1, 1 / (1 + np.exp(-1.3 * x))), y_pred=1 / (1 + np.exp(-2 * x)))


def counts(seed, n=300):
    rng, x, _ = draw(seed, n)
    return table(y_true=rng.poisson(np.exp(1 + x - 0.3 * x**2)), y_pred=np.exp(1 + x))


def pearson_residuals(seed):
    y, mean = map(np.array, counts(seed).values())
    return table(fitted=np.log(mean), residuals=(y - mean) / np.sqrt(mean))


def labels(count, n=200):
    return np.array([f"g{k % count}" for k in range(n)])


def groups(seed, count, centred=False):
    _, _, e = draw(seed, 240)
    y = e.reshape(-1, count) * np.linspace(1, 1.6, count) + np.linspace(0, 0.8, count)
    return table(x=labels(count, 240), residuals=(y - centred * y.mean(axis=0)).ravel())


def two_binary(seed):
    _, x, e = draw(seed, 24)
    return table(x=(x > 0) * 1, y=(x + e > 0) * 1)


def days(first, n, rows_a_day):
    return np.datetime_as_string(np.datetime64(first) + np.arange(n) // rows_a_day)


def image(seed, n=80):
    _, x, e = draw(seed, n)
    picture = Image.new("RGB", (400, 300), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((30, 10, 390, 270), outline="black")
    for across, up in zip(np.rint(210 + 165 * x), np.rint(165 - 55 * x**2 - 30 * e), strict=True):
        pen.ellipse((across - 3, up - 3, across + 3, up + 3), fill="navy")
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def with_reference(batch, reference):
    return batch | {"reference": reference}


SAMPLE = table(y=np.random.default_rng(1).gamma(9, size=80))
CHANGED = with_reference(predictions(20, shift=0.4), predictions(21, 1000))
UNITS = predictions(22, shift=0.3, shop=labels(25))
SEGMENTS = predictions(23, shift=0.2, region=labels(3), size=draw(24, 200)[2])
SEGMENTS_BEFORE = predictions(25, 900, region=labels(3, 900), size=draw(26, 900)[2])
COUNTS = [{"design": d, "lineup": k, "evaluations": 20, "detections": 3 * k + d} for d in (1, 4) for k in (1, 2, 3)]
TENSORS = [{"name": name, "shape": [150], "datatype": "FP64", "data": data} for name, data in scatter(1).items()]

#: Bodies, with their query, that are sent to the verdict, the picture and the lineup alike.
PLOTS = {
    "scatter": ("", scatter(1)),
    "qq": ("kind=qq", SAMPLE),
    "least-squares": ("", least_squares(2)),
    "held-out-bias": ("", predictions(3, shift=0.3)),
    "held-out-fan": ("", predictions(4, fan=0.45)),
    "mean": ("judge=mean", predictions(5, shift=0.3, fan=0.8)),
    "quantile": ("judge=quantile&tau=0.6", predictions(6, shift=0.1)),
    "classifier": ("", classifier(7)),
    "counts": ("", counts(8)),
    "pearson-residuals": ("", pearson_residuals(9)),
    "groups": ("", groups(10, 4)),
    "fitted-groups": ("", groups(11, 4, centred=True)),
    "reference": ("", CHANGED),
    "units": ("unit=shop", UNITS),
    "image": ("", image(12)),
}
VERDICTS = {
    "extras": ("include=shape,forest,points,diagnostics", least_squares(13)),
    "large-scatter": ("", scatter(14, 5000)),
    "large-least-squares": ("", least_squares(15, 3000, df=3)),
    "rounded": ("", scatter(16, digits=0)),
    "two-binary": ("", two_binary(17)),
    "many-groups": ("", groups(18, 12)),
    "dates": ("x=day", predictions(19, day=days("2024-01-01", 200, 1))),
    "constant-predictions": ("", predictions(3, shift=0.3) | {"y_pred": [10.0] * 200}),
    "reference-mean": ("judge=mean", CHANGED),
    "reference-classifier": ("", with_reference(classifier(27), classifier(28, 2000))),
    "reference-units": ("unit=shop", with_reference(UNITS, predictions(29, 1000, shop=labels(100, 1000)))),
    "reference-dates": (
        "",
        with_reference(
            predictions(30, 280, 0.3, day=days("2024-03-25", 280, 40)),
            predictions(31, 3360, day=days("2024-01-01", 3360, 40)),
        ),
    ),
    "image-residual": ("kind=residual&include=points", image(32)),
    "refused": ("", {"x": [1, 2], "y": [3, 4]}),
}

REQUESTS = {
    **{name: (f"/v1/classify?{query}", body) for name, (query, body) in (PLOTS | VERDICTS).items()},
    **{f"picture-{name}": (f"/v1/plot?format=svg&{query}", body) for name, (query, body) in PLOTS.items()},
    **{f"lineup-{name}": (f"/v1/lineup?size=3&{query}", body) for name, (query, body) in PLOTS.items()},
    "lineup-rotate": ("/v1/lineup?size=3&null_method=rotate", least_squares(2)),
    "lineup-colours": ("/v1/lineup?size=3&group=g", scatter(1, 20) | table(g=labels(2, 20))),
    "evaluate": ("/v1/lineup/evaluate?position=2", {"panels": [scatter(seed) for seed in (1, 2, 3)]}),
    "evaluate-colours": ("/v1/lineup/evaluate", {"panels": [scatter(k) | table(group=labels(2, 150)) for k in (1, 2)]}),
    "jury": ("/v1/lineup/p-value", {"evaluations": 11, "detections": 3.5, "dirichlet_alpha": 0.5}),
    "designs": ("/v1/lineup/power", {"counts": COUNTS}),
    "scagnostics": ("/v1/scagnostics", scatter(1)),
    "batch-listed": ("/v1/classify/batch", {"plots": [scatter(1), least_squares(2), {"x": [1], "y": [1]}]}),
    "batch-groups": ("/v1/classify/batch?group_by=region", with_reference(SEGMENTS, SEGMENTS_BEFORE)),
    "batch-against": ("/v1/classify/batch?against=all", SEGMENTS),
    "batch-against-reference": ("/v1/classify/batch?against=all", with_reference(SEGMENTS, SEGMENTS_BEFORE)),
    "batch-pairs": ("/v1/classify/batch?pairs=all", SEGMENTS),
    "protocol": ("/v2/models/plotsignal/infer", {"inputs": TENSORS, "outputs": [{"name": "p_value"}]}),
}
