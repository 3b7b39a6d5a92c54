"""How people spell numbers, dates and missing values. The patterns suit both Python's `re` and polars."""

import re
from collections.abc import Iterable
from typing import Literal

from plotsignal.options import DecimalMark

CellType = Literal["missing", "number", "boolean", "time", "text"]

#: How many rows are looked at to tell a column's type.
SAMPLE_ROWS = 40

#: In lower case. The second row holds the errors that spreadsheets write in place of a value.
MISSING = (
    *("", "na", "n/a", "n.a.", "nan", "nat", "null", "none", "nil", "missing", "<na>", "\\n", ".", "-", "--", "?"),
    *("#n/a", "#na", "#div/0!", "#value!", "#num!", "#ref!", "#null!", "\u2013", "\u2014"),
)
BOOLEANS = {"true": 1.0, "false": 0.0, "t": 1.0, "f": 0.0, "yes": 1.0, "no": 0.0}

#: Stands for a cell that holds an array or an object.
NESTED = "[…]"

CURRENCY = "[$€£¥₹]"
#: Spaces and apostrophes between digits can only group thousands.
GAP = "[ '\u00a0\u202f\u2009\u2019]"
MINUS = "\u2212"
#: Digits and marks as East Asian keyboards type them, and the typographic minus.
ASCII_FORMS = {chr(ord(mark) + 0xFEE0): mark for mark in "0123456789+-.,%"} | {MINUS: "-"}

#: For each decimal mark, a number with its thousands grouped by the other mark, in threes or in the Indian way.
GROUPED: dict[DecimalMark, str] = {
    "point": r"^[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?$",
    "comma": r"^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$",
}
PLAIN: dict[DecimalMark, str] = {
    "point": r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$",
    "comma": r"^[-+]?(\d+,?\d*|,\d+)([eE][-+]?\d+)?$",
}

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    rf"(?i)^(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{{4}}|\d\d)|\d{{4}}(-(0[1-9]|1[0-2])|[- ]?q[1-4])"
    rf"|\d\d?[- ]{MONTH}[- ](\d{{4}}|\d\d)|{MONTH} \d\d?,? \d{{4}})(,?[T ]\d.*)?$"
)

_DATE = re.compile(DATE)
_DIGITS = rf"(\d+([.,]\d*)?|[.,]\d+|\d{{1,3}}(,\d\d)*(([.,]|{GAP})\d{{3}})+([.,]\d*)?)"
_NUMBER = re.compile(rf"(?i)[-+(]?({CURRENCY}\s?)?[-(]?({_DIGITS}(e[-+]?\d+)?|inf|infinity)\s?(%|{CURRENCY})?[-)]?")
_FITS = {mark: re.compile(f"{PLAIN[mark]}|{GROUPED[mark]}") for mark in PLAIN}
_ORNAMENT = re.compile(rf"{CURRENCY}|{GAP}|[()%{MINUS}]")
_TO_ASCII = str.maketrans(ASCII_FORMS)
_LONGEST_VALUE = 400


def cell_type(cell: str) -> CellType:
    cell = cell.strip().lower()
    if len(cell) > _LONGEST_VALUE:
        return "text"
    if _NUMBER.fullmatch(cell if cell.isascii() else cell.translate(_TO_ASCII)):
        return "number"
    if cell in MISSING:
        return "missing"
    if cell in BOOLEANS:
        return "boolean"
    return "time" if _DATE.match(cell) else "text"


def prevailing(types: Iterable[CellType]) -> CellType:
    """The type of a column with such cells. A few words among numbers are mistakes, and do not make it text."""
    cells = list(types)
    order: tuple[CellType, ...] = ("number", "time", "boolean", "text")
    commonest = max(order, key=cells.count)
    if commonest == "boolean" and "text" in cells:
        return "text"
    return commonest if commonest in cells else "missing"


def decimal_marks(cells: Iterable[str]) -> set[DecimalMark]:
    """The marks that some cell proves: `0,5` and `1.234,5` prove the comma, while `1,234` proves nothing."""
    proved = set()
    for cell in cells:
        if len(cell) <= _LONGEST_VALUE:
            bare = _ORNAMENT.sub("", cell)
            if len(marks := [mark for mark, pattern in _FITS.items() if pattern.match(bare)]) == 1:
                proved.add(marks[0])
    return proved
