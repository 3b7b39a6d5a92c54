"""What the name of a column says about it."""

import re
import unicodedata

#: What a table's index is called once it is known to hold dates, and so to be a column like any other.
DATE_INDEX = "index"

_ROW_NAMES = re.compile(r"(?i)|unnamed: \d+|row[._ ]?names|_row|__index_level_\d+__|\.\.\.1")
# pandas writes a header of several levels as a tuple in Parquet and in most of its JSON, and as a list in the rest.
_LEVELS = re.compile(r"[(\[]'.*, .*[)\]]")
_UNIT = re.compile(
    r"(?i)[(\[<].*[)\]>]|(in )?([^\w\s]{1,2}[cf]?|[kmcnµ]?[mgslvawjn][23²³]?|[kmg]?(wh|hz|pa|b)|[hdtk]|\w{1,4}/\w{1,4}"
    r"|(sec|second|min|minute|hr|hour|day|week|month|yr|year|meter|metre|mile|lb|unit|degree|count|dollar|euro)s?"
    r"|ft|in|deg ?[cf]?|bar|psi|ppm|ppb|rpm|usd|eur|gbp|pct|percent|(int|float)\d*|double|numeric|string|datetime)"
)


def is_row_names(name: str) -> bool:
    """Whether this is what pandas or R call a table's index."""
    return _ROW_NAMES.fullmatch(name) is not None


def is_unit(name: str) -> bool:
    """Whether this is a unit or a type, such as a second row of a header holds."""
    return _UNIT.fullmatch(name) is not None


def folded(name: str) -> str:
    """The form in which names are compared. macOS writes an accent apart from its letter."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def aliases(name: str) -> set[str]:
    """The folded names that find this column: its own, and each level of `('actual', 'kg')`."""
    levels = re.findall(r"'([^']+)'", name) if len(name) < 1000 and _LEVELS.fullmatch(name) else ()
    return {folded(name), *map(folded, levels)}
