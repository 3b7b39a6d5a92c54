"""Prints results as the Markdown tables of the docs."""

from collections.abc import Iterable

Row = tuple[object, ...]


def print_table(rows: Iterable[Row]) -> None:
    """The first row is the heading. Each is printed as soon as it is measured."""
    for number, row in enumerate(rows):
        print("| " + " | ".join(map(str, row)) + " |" + ("" if number else "\n" + "|---" * len(row) + "|"), flush=True)
    print()
