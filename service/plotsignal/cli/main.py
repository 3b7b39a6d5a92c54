"""The `plotsignal` command. Each subcommand imports what it needs, after the libraries' settings are in place."""

import argparse
import atexit
import gc
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress

from pydantic import ValidationError

from plotsignal.runtime import PRECOMPILED, NoRoom, cache_kernels_in, configure_libraries, exit_on_sigterm
from plotsignal.settings import Settings

FAILURE = 2


def serve(arguments: argparse.Namespace, settings: Settings) -> int:
    from plotsignal.web.server import Server

    Server(settings).run()
    return 0


def classify(arguments: argparse.Namespace, settings: Settings) -> int:
    # The libraries make a great many objects that live to the end. Searching them for garbage, during the imports
    # and again on the way out, took a quarter of a small file's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from plotsignal.cli import files

    return files.main(arguments.rest, settings)


def compile_kernels(arguments: argparse.Namespace, settings: Settings) -> int:
    cache_kernels_in(PRECOMPILED, portable=True)
    from plotsignal.rehearsal import rehearse

    rehearse(settings)
    return 0


def report(arguments: argparse.Namespace, settings: Settings) -> int:
    from plotsignal.cli import report

    return report.main(arguments.rest, settings)


def openapi(arguments: argparse.Namespace, settings: Settings) -> int:
    from plotsignal.web.app import specification

    sys.stdout.write(specification())
    return 0


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="plotsignal",
        description="Says whether a scatter or residual plot shows structure.",
        epilog="Every setting is also an environment variable, such as PLOTSIGNAL_PORT.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("serve", help="start the HTTP service")
    command.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    command.add_argument("--port", type=int, help="the port to listen on (default: 8000)")
    command.add_argument("--workers", type=int, help="processes (default: one for each CPU of the quota)")
    command.set_defaults(run=serve)

    # Its flags come from the service's options, whose import is slow, so it has a parser of its own.
    command = commands.add_parser("classify", help="judge files, without a server", add_help=False)
    command.set_defaults(run=classify)

    command = commands.add_parser("report", help="write an HTML page that explains a file's verdict", add_help=False)
    command.set_defaults(run=report)

    command = commands.add_parser("compile", help="compile the kernels into the installation, for a quick first start")
    command.set_defaults(run=compile_kernels)

    command = commands.add_parser("openapi", help="print the OpenAPI description of the service")
    command.set_defaults(run=openapi)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Python's own status for a crash is 1, which would read as the verdict `signal`."""
    try:
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        try:
            return run(argv)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return FAILURE
    except Exception as error:
        with suppress(OSError):
            if not isinstance(error, BrokenPipeError):
                traceback.print_exc()
        # What could not be written would be tried again on the way out, and change the status.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        return FAILURE


def run(argv: Sequence[str] | None) -> int:
    exit_on_sigterm()
    parser = build_parser()
    arguments, rest = parser.parse_known_args(argv)
    if rest and arguments.run not in (classify, report):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    arguments.rest = rest
    flags = {name: value for name, value in vars(arguments).items() if name in Settings.model_fields}
    try:
        settings = Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        return fail(f"The setting {name} (PLOTSIGNAL_{name.upper()}) cannot be {fault['input']!r}. {fault['msg']}.")
    try:
        configure_libraries(settings.compute_threads)
    except NoRoom as error:
        return fail(str(error))
    from plotsignal.networks.store import ModelError

    try:
        return arguments.run(arguments, settings)
    except (ModelError, NoRoom) as error:
        return fail(str(error))


def fail(message: str) -> int:
    print(f"plotsignal: {message}", file=sys.stderr)
    return FAILURE
