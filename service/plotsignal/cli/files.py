"""`plotsignal classify`: the service's answers for files, without a server."""

import argparse
import json
import sys
from collections.abc import Sequence
from typing import Any

from plotsignal.answers import Answer, Refusal
from plotsignal.api import Classifier
from plotsignal.cli import terminal
from plotsignal.cli.terminal import Outcome
from plotsignal.errors import InputError
from plotsignal.networks.store import ModelStore
from plotsignal.options import parse_options
from plotsignal.readers.documents import Document
from plotsignal.search import BatchAnswer, BatchOptions
from plotsignal.settings import Settings

NULL, SIGNAL, FAILURE = 0, 1, 2
STDIN = "-"
#: It labels a server's metrics.
SERVER_ONLY = ("monitor",)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="plotsignal classify",
        usage="%(prog)s [OPTION]... FILE...",
        description="Says whether each file's plot shows structure.",
        epilog="The exit status is 2 after any error, or else 1 if any verdict is signal, or else 0.",
        allow_abbrev=False,
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="A table or a plot image, or - for standard input.")
    parser.add_argument("--json", action="store_true", help="Print each file's whole answer, as one line of JSON.")
    parser.add_argument(
        "--progress",
        action=argparse.BooleanOptionalAction,
        help="Count the files on standard error. It is on for several files in a terminal.",
    )
    add_options(parser, BatchOptions)
    return parser


def add_options(parser: argparse.ArgumentParser, schema: type[BatchOptions]) -> None:
    parser.add_argument("--reference", metavar="FILE", help="The model's good days. Only change from them is signal.")
    for name, field in schema.model_fields.items():
        if name not in SERVER_ONLY:
            default = f" The default is {field.default}." if field.default else ""
            parser.add_argument(
                *dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"]),
                action="append" if name == "include" else "store",
                help=f"{field.description}{default}".replace("%", "%%"),
            )


def given_options(arguments: argparse.Namespace, schema: type[BatchOptions]) -> dict[str, Any]:
    flags = {name: value for name in schema.model_fields if (value := getattr(arguments, name, None)) is not None}
    if "include" in flags:
        flags["include"] = ",".join(flags["include"])
    return flags


def main(argv: Sequence[str], settings: Settings) -> int:
    parser = build_parser()
    arguments = parser.parse_intermixed_args(argv)
    files: list[str] = arguments.files
    if [*files, arguments.reference].count(STDIN) > 1:
        parser.error("standard input can be read only once")
    flags = given_options(arguments, BatchOptions)
    classifier = Classifier(settings, ModelStore(settings.model_dir, settings.compute_threads))
    try:
        options = parse_options(BatchOptions, flags)
        reference = None if arguments.reference is None else classifier.document(source(arguments.reference))
    except InputError as error:
        terminal.complain(error.detail)
        return FAILURE

    watched = sys.stderr.isatty() and len(files) > 1 if arguments.progress is None else arguments.progress
    # A table has no room for the extras.
    as_json = arguments.json or bool(options.include)
    rows: list[terminal.Row] = []
    status = NULL
    for done, name in enumerate(files):
        with terminal.progress(done, len(files), name, shown=watched):
            outcome = judge_file(name, flags, reference, classifier)
        status = max(status, status_of(outcome))
        if isinstance(outcome, Refusal):
            terminal.complain(f"{name}: {outcome.detail}")
        if as_json:
            print(json_line(outcome, name if len(files) > 1 else None), flush=True)
        else:
            rows += terminal.rows_of(name, outcome)
    if rows:
        print(terminal.report(rows))
    return status


def judge_file(name: str, flags: dict[str, Any], reference: Document | None, classifier: Classifier) -> Outcome:
    try:
        return classifier.classify_any(source(name), reference=reference, **flags)
    except InputError as error:
        return Refusal.of(error)


def source(name: str) -> object:
    return sys.stdin.buffer if name == STDIN else name


def status_of(outcome: Outcome) -> int:
    if isinstance(outcome, Answer):
        return SIGNAL if outcome.signal else NULL
    if isinstance(outcome, BatchAnswer) and not outcome.has_failed:
        return SIGNAL if outcome.summary.signal else NULL
    return FAILURE


def json_line(outcome: Outcome, name: str | None) -> str:
    """In ASCII, so that no label can hold a terminal's control character."""
    fields = json.loads(outcome.model_dump_json())
    named = {} if name is None else {"file": name}
    return json.dumps(named | ({"error": fields} if isinstance(outcome, Refusal) else fields), separators=(",", ":"))
