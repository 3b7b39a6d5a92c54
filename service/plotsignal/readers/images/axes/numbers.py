"""The numbers that tick labels stand for."""

# ruff: noqa: RUF001

import math
import re
from functools import lru_cache
from itertools import accumulate

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
LOWERED = str.maketrans(SUPERSCRIPTS, "0123456789-")
#: As Plotly, D3 and R's scales package abbreviate.
PREFIXES = {"": 1, "n": 1e-9, "μ": 1e-6, "m": 1e-3, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "G": 1e9, "T": 1e12}
EXPONENT = f"⁻?[{SUPERSCRIPTS[:-1]}]{{1,2}}"
POWER = re.compile(f"(10|2|e)({EXPONENT})")
#: For each decimal mark. No number starts with a needless zero, so a lost mark ("05") makes no number.
NUMBERS = {
    point: re.compile(
        rf"(?P<whole>0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{grouping} ']\d{{3}})+|(?=[{point}]\d))(?:[{point}](?P<part>\d+))?"
        rf"(?:[eE](?P<order>[+-]?\d\d?)| ?[×x] ?10(?P<raised>{EXPONENT})| ?(?P<prefix>[{''.join(PREFIXES)}]))?"
    )
    for point, grouping in (".,", ",.")
}
AFFIXES = re.compile(r"([+-]?)[$€£]?(-?) ?(.*?) ?[%°$€£]?")
FACTOR = rf"1e-?\d\d?|[×x] ?10{EXPONENT}"
SHIFT = rf"[+-]\d[\d.]*(?:e-?\d\d?| ?× ?10{EXPONENT})?"
MULTIPLIER = re.compile(FACTOR)
OFFSET = re.compile(f"({FACTOR})? ?({SHIFT})?")
#: A note by itself, or one that has run into the start or the end of a title.
NOTE = re.compile(
    rf"^{SHIFT}$|^(?:{FACTOR})(?: ?{SHIFT})?|(?:{FACTOR})(?: ?{SHIFT})?$|\+(?=\d\.\d|\de)[\d.e×{SUPERSCRIPTS}-]+$"
)
#: What a misread note may look like.
NEARLY_NOTE = re.compile(
    rf"^[1lI|]?e-?[\dS]|^[+×].*\d|^.{{0,3}}0[{SUPERSCRIPTS}]|^[1lI]e.?.?$|\d[e×][\d{SUPERSCRIPTS}-]+$"
)
#: The widths of the narrow characters, in those of a digit.
WIDTHS = {".": 0.5, ",": 0.5, " ": 0.6}


@lru_cache(1024)
def to_number(label: str, point: str = ".") -> float | None:
    """The value as printed, so 50% is 50; None if the label is no number with this decimal mark."""
    affixes = AFFIXES.fullmatch(label)
    assert affixes
    sign, digits = -1 if "-" in affixes.group(1, 2) else 1, affixes[3]
    if power := POWER.fullmatch(digits):
        return sign * float(math.e if power[1] == "e" else power[1]) ** int(power[2].translate(LOWERED))
    if not (number := NUMBERS[point].fullmatch(digits)):
        return None
    whole = "".join(filter(str.isdigit, number["whole"]))
    order = (number["order"] or number["raised"] or "0").translate(LOWERED)
    return sign * float(f"{whole}.{number['part'] or 0}e{order}") * PREFIXES[number["prefix"] or ""]


def to_offset(text: str) -> tuple[float, float] | None:
    """The multiplier and the offset in a note such as "1e-5+1.2e3", which matplotlib writes at an axis' end."""
    if not text or not (note := OFFSET.fullmatch(text)):
        return None
    factor, offset = to_number((note[1] or "1").lstrip("×x ")), to_number(note[2] or "0")
    return None if factor is None or offset is None else (factor, offset)


def find_offset(text: str, is_sure: bool) -> str:
    """The part of a line that is, or may be, a multiplier or an offset."""
    if note := NOTE.search(text):
        return note[0]
    is_doubtful = not is_sure and 2 < len(text) < 6 and any(map(str.isdigit, text))
    return text if is_doubtful or NEARLY_NOTE.search(text) else ""


def is_number(label: str) -> bool:
    return to_number(label) is not None or to_number(label, ",") is not None


def split_labels(text: str) -> list[tuple[str, float]]:
    """Labels so crowded that they were read as one line, each with its centre as a share of the line's length."""
    if is_number(text) or not re.fullmatch(r"[-\d.,% ]+", text):
        return [(text, 0.5)]
    # Where they touch, the last one shows how each ends.
    decimals = re.search(r"\.(\d+)%?$", text)
    label = rf"-?[\d,]+\.\d{{{len(decimals[1])}}}%?" if decimals else r"-?(?:\d{1,3}(?:,\d{3})+|\d+)%?"
    edges = [0, *accumulate(WIDTHS.get(character, 1) for character in text)]
    parts = [(part[0], (edges[part.start()] + edges[part.end()]) / 2 / edges[-1]) for part in re.finditer(label, text)]
    # A date such as 2021-03 is no run of labels.
    return parts if len(parts) > 1 and all(is_number(part) for part, _ in parts) else [(text, 0.5)]
