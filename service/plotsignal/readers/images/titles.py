"""What the words of a title say about an axis or a panel."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache

#: For each meaning, words that carry it: in English, in code, and the commonest in other languages.
WORDS = {
    "residual": "residual residuals resid resids res residuen residuum residus residuos residuo residui residuales "
    "rstudent rstandard stdresid sresid zresid",
    "error": "error errors",
    "predicted": "predicted prediction predictions predict pred preds ypred fitted fit fits yhat estimated estimate "
    "forecast forecasted modelled modeled simulated calculated vorhergesagt angepasste predit predites predichos "
    "ajustados previsto previstos",
    "actual": "actual actuals observed true truth measured ytest ytrue beobachtet observados observees",
    "response": "response observations obs target real experimental test",
    "qq": "qq pp probabilityplot normality probplot qqplot worm",
    "theoretical": "theoretical theoretische teoricos theoriques expected qnorm norm normal rankit rankits inverse "
    "percent uniform gaussian",
    "quantile": "quantile quantiles probabilities prob cuantiles quantis",
    "deviation": "deviation deviations dev detrended",
    "sample": "sample ordered empirical",
    "leverage": "leverage leverages hat hatvalues",
    "cook": "cook cooks cooksd",
    "size": "sqrt √ abs absolute squared",
    "spread": "homogeneity scalelocation locationscale spreadlevel",
    "standardised": "standardized standardised std studentized studentised scaled normalized",
    "pearson": "pearson",
    "glm": "deviance glm glmer binomial poisson logit logistic",
    "uniform": "dharma pit",
    "partial": "partial component",
    # These would otherwise pass for misread words of the others.
    "": "resident residents residence filter fitter lifted actually samples predictor predictors beverage",
    "order": "index order number observation",
}
MEANINGS = {word: meaning for meaning, words in WORDS.items() for word in words.split()}
#: Shorter words must be read exactly.
SHORTEST_GUESSED = 6
#: Pairs of words that count as one.
JOINED = re.compile(r"\b(q|p|y|scale|location|spread|probability)[\W_]*(q|p|hat|location|scale|level|plot)\b")


def meanings(title: str) -> frozenset[str]:
    return frozenset(meaning for word in words_of(title) if (meaning := meaning_of(word)))


def words_of(title: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", title).lower().replace("ŷ", " yhat ")
    plain = "".join(letter for letter in unicodedata.normalize("NFD", spaced) if not unicodedata.combining(letter))
    return re.findall(r"[a-z]+|√", JOINED.sub(r"\1\2", plain))


@lru_cache(4096)
def meaning_of(word: str) -> str | None:
    """Text is read from pixels, so a long word may have a letter wrong."""
    if word not in MEANINGS and len(word) >= SHORTEST_GUESSED:
        alike = [known for known in MEANINGS if len(known) >= SHORTEST_GUESSED and abs(len(known) - len(word)) <= 1]
        word = next(iter(get_close_matches(word, alike, 1, 0.82)), word)
    return MEANINGS.get(word)
