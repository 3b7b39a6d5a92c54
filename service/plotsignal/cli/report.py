"""`plotsignal report`: a file's report, without a server."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from plotsignal.api import Classifier
from plotsignal.cli import terminal
from plotsignal.cli.files import FAILURE, STDIN, add_options, given_options, source, status_of
from plotsignal.errors import InputError
from plotsignal.networks.store import ModelStore
from plotsignal.reports.schemas import ReportOptions
from plotsignal.settings import Settings


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="plotsignal report",
        usage="%(prog)s [OPTION]... FILE [-o PAGE]",
        description="Writes one HTML page that explains a file's verdict.",
        epilog="The exit status is that of `plotsignal classify`: 2 after an error, 1 for a signal, or else 0.",
        allow_abbrev=False,
    )
    parser.add_argument("file", metavar="FILE", help="A table or a plot image, or - for standard input.")
    parser.add_argument("-o", "--output", metavar="PAGE", help="Where to write. The default is standard output.")
    add_options(parser, ReportOptions)
    return parser


def main(argv: Sequence[str], settings: Settings) -> int:
    parser = build_parser()
    arguments = parser.parse_args(argv)
    if arguments.file == arguments.reference == STDIN:
        parser.error("standard input can be read only once")
    output = None if arguments.output in (None, "-") else Path(arguments.output)
    if output is None and sys.stdout.isatty():
        parser.error("a page is no use in a terminal: add -o report.html")
    inputs = [Path(name) for name in (arguments.file, arguments.reference) if name]
    if output and output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        parser.error("the page would overwrite its own data")

    classifier = Classifier(settings, ModelStore(settings.model_dir, settings.compute_threads))
    reference = arguments.reference and source(arguments.reference)
    try:
        report = classifier.report(
            source(arguments.file), reference=reference, **given_options(arguments, ReportOptions)
        )
    except InputError as error:
        terminal.complain(f"{arguments.file}: {error.detail}")
        return FAILURE
    if output is None:
        sys.stdout.buffer.write(report.html.encode())
        return status_of(report.answer)
    try:
        report.save(output)
    except OSError as error:
        terminal.complain(f"Cannot write {arguments.output!r}: {error.strerror}.")
        return FAILURE
    print(f"{terminal.inert(report.headline)}. The report is in {terminal.inert(arguments.output)}")
    return status_of(report.answer)
