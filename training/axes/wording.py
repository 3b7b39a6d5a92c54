"""What plots say: titles and tick labels, as the common libraries and their users write them."""
# ruff: noqa: RUF001

import string
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from training.draws import chance, log_uniform
from training.images.scene import pick

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
#: What the reader can write. The first place is CTC's blank.
ALPHABET = ["", " ", *string.digits, *string.ascii_letters, *".,-+%$()[]|_:;/=<>'*&#~?!^×√μσεβ°±€£ŷéäöü", *SUPERSCRIPTS]
RAISED = str.maketrans("0123456789-", SUPERSCRIPTS)
#: A gap that is drawn and not read, as around the operators of typeset mathematics.
THIN = "\u2009"
DICTIONARY = Path("/usr/share/dict/american-english")

TITLES = """Residuals vs Fitted;Normal Q-Q;Q-Q Residuals;Scale-Location;Residuals vs Leverage;Cook's distance;Leverage
Fitted values;Theoretical Quantiles;Sample Quantiles;Standardized residuals;√|Standardized residuals|;Residuals
Std. Pearson resid.;Std. deviance resid.;√|Std. Pearson resid.|;|Std. Deviance resid.|;Predicted values;Normal Q-Q Plot
Probability Plot;Ordered Values;Obs. number;Factor Level Combinations;Constant Leverage:;Predicted Value;Actual
QQ plot residuals;DHARMa residual;Model predictions (rank transformed);Expected;Observed;Linearity;Leverage (hi)
Homogeneity of Variance;Influential Observations;Normality of Residuals;Reference line should be flat and horizontal
Standard Normal Distribution Quantiles;Sample Quantile Deviations;Dots should fall along the line;Prediction Error
Posterior Predictive Check;Collinearity;Studentized Residuals;H Leverage;Influence Plot;Versus Fits;Versus Order;y;ŷ;x
Normal Probability Plot;Percent;Observation Order;.fitted;.resid;.std.resid;.hat;y_test;y_pred;y_true;norm quantiles
resid(., type = 'pearson');fitted(.);sqrt(abs(resid));lm(y ~ x);theoretical;sample;Index;Half-normal quantiles"""
TERMS = """residual residuals resid fitted fit fits predicted prediction predictions actual observed true measured
estimated expected value values vs vs. versus against of the and for by plot quantile quantiles theoretical sample
normal Q-Q QQ standardized standardised studentized Pearson deviance leverage error errors model linear regression test
train data scale location std. sqrt log log10 mean target response price age time year weight height length width index
count rate score group x y z X1 x2 PC1 R² m² (%) (kg) (cm) (°C) ($) (μm) σ ε β ± n = ~ - & ŷ
Residuen résidus Schätzung"""
UNITS = "m km cm mm g kg mg lb lbs s ms h min days years l ml mol μg ppm Hz kW USD % °C m² 1000 mph in ft"


@cache
def vocabulary() -> tuple[list[str], list[str], list[str]]:
    words = [word for word in DICTIONARY.read_text().split() if word.isascii() and word.isalpha() and len(word) < 12]
    return TITLES.replace("\n", ";").split(";"), TERMS.split(), words


def word(rng: Generator) -> str:
    _, terms, words = vocabulary()
    kind = rng.random()
    if kind < 0.88:
        return str(pick(rng, terms if kind < 0.48 else words))
    if kind < 0.94:
        return f"{log_uniform(rng, 0.01, 3000):.{rng.integers(4)}f}"
    return "".join(pick(rng, ALPHABET[2:]) for _ in range(rng.integers(1, 6)))


def title(rng: Generator, most_words: int = 4) -> str:
    if chance(rng, 0.08):
        return str(
            pick(rng, [pick(rng, "xxyyŷŷXY"), pick(rng, string.ascii_letters), str(rng.integers(21))], [5, 2, 2])
        )
    if most_words > 2 and chance(rng, 0.06):
        # Crowded tick labels are found as one line.
        return str(pick(rng, [" ", ""])).join(tick_labels(rng, int(rng.integers(2, 6))))[:40].strip()
    if most_words > 2 and chance(rng, 0.25):
        text = pick(rng, vocabulary()[0])
    else:
        words = [word(rng) for _ in range(rng.integers(most_words) + 1)]
        text = pick(rng, [" ", "_", ".", ": ", ", ", "/"], [24, 3, 2, 1, 1, 0.5]).join(words)
        if chance(rng, 0.12):
            text = pick(rng, ["{}({})", "{} ({})", "{} [{}]", "{} = {}", "{}${}", "{}|{}|"]).format(text, word(rng))
        elif chance(rng, 0.12):
            unit = pick(rng, "/ ").join(pick(rng, UNITS.split()) for _ in range(rng.integers(1, 3)))
            text += pick(rng, [" ({})", " [{}]"]).format(unit)
    if not text.isascii():
        return str(text)
    return str(pick(rng, [text, text.title(), text.capitalize(), text.upper()], [10, 5, 5, 1]))


def power(exponent: int) -> str:
    return "10" + str(exponent).translate(RAISED)


def tick_labels(rng: Generator, count: int) -> list[str]:
    if chance(rng, 0.05):
        return [word(rng) for _ in range(count)]
    if chance(rng, 0.03):
        return [f"{rng.integers(1990, 2030)}-{rng.integers(1, 13):02}" for _ in range(count)]
    if chance(rng, 0.12):
        return logarithmic_labels(rng, count)
    if chance(rng, 0.2):
        # Lone digits are the hardest labels to tell from markers and ticks.
        first, stride = rng.integers(-count // 2 - 1, 5), pick(rng, [1, 2, 5], [4, 2, 1])
        return [str((first + index) * stride) for index in range(count)]
    exponent = pick(rng, range(-4, 7), [1, 2, 6, 16, 20, 10, 6, 5, 3, 2, 1])
    step = pick(rng, [1, 2, 5, 2.5, rng.integers(11, 99) / 10], [5, 5, 5, 2, 4]) * 10.0**exponent
    first = pick(rng, [0, -rng.integers(count + 1), rng.integers(-12, 20), rng.integers(-200, 1000)], [2, 6, 4, 1])
    values = (first + np.arange(count)) * step
    decimals = max(-exponent + (step / 10.0**exponent % 1 > 1e-6), 0) + pick(rng, [0, 1, 2], [16, 2, 1])
    style = pick(rng, ["fixed", "short", "grouped", "e", "times", "prefix"], [20, 4, 4, 2, 1, 1.5])
    affixes = pick(rng, ["{}", "{}%", "${}", "€{}", "£{}", "{} %", "{}°", "+{}"], [70, 5, 2, 0.5, 0.5, 0.5, 0.3, 0.3])
    marks = str.maketrans(*pick(rng, [("", ""), (".,", ",."), (",", " ")], [20, 2, 1]))
    digits, e, unit = rng.integers(2), pick(rng, "eeeE"), pick(rng, "kkkKMMBGmμn")
    labels = []
    for value in values + 0.0:
        mantissa, order = f"{value:.{digits}e}".split("e")
        label = {
            "fixed": f"{value:.{decimals}f}",
            "short": f"{value:.8g}",
            "grouped": f"{value * 100:,.{max(decimals - 2, 0)}f}",
            "e": f"{mantissa}{e}{order if first % 3 else f'{int(order):+}'}",
            "times": f"{mantissa}{THIN}×{THIN}{power(int(order))}",
            "prefix": f"{value / 10.0**exponent * (1, 10, 0.1)[first % 3]:.6g}{unit}",
        }[style]
        labels.append(affixes.format(label.translate(marks)).replace("+-", "-"))
    return labels


def logarithmic_labels(rng: Generator, count: int) -> list[str]:
    first = int(rng.integers(-12, 10) if chance(rng, 0.3) else rng.integers(-4, 4))
    if chance(rng, 0.6):
        base = pick(rng, ["10", "2", "-10"], [20, 1, 1])
        return [base + power(first + index)[2:] for index in range(count)]
    steps = pick(rng, [[1], [1, 3], [1, 2, 5]])
    values = [steps[index % len(steps)] * 10.0 ** (first + index // len(steps)) for index in range(count)]
    style = pick(rng, ["g", ".0e"], [3, 1])
    return [format(value, style) for value in values]


def offset_label(rng: Generator) -> str:
    """The multiplier or the offset that matplotlib and MATLAB write at the end of an axis."""
    exponent = int(rng.integers(-14, 14))
    factor = pick(rng, [f"1e{exponent}", f"×{THIN}{power(exponent)}", f"x {power(exponent)}"], [6, 3, 0.5])
    offset = f"{pick(rng, '++-')}{rng.uniform(1, 10):.{rng.integers(5)}f}"
    offset += pick(rng, [f"e{rng.integers(1, 10)}", "", f"×{power(int(rng.integers(1, 10)))}"], [6, 1, 1])
    return str(pick(rng, [factor, offset, factor + offset], [6, 2, 1]))
