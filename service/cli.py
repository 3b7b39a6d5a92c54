"""The `plotsignal` command. Each subcommand imports what it needs, after the libraries' settings are in place."""

import argparse
import sys
from collections.abc import Sequence

from pydantic import ValidationError

from service.runtime import configure_libraries
from service.settings import Settings

FAILURE = 2


def serve(arguments: argparse.Namespace, settings: Settings) -> int:
    from service.web.server import Server

    Server(settings).run()
    return 0


def openapi(arguments: argparse.Namespace, settings: Settings) -> int:
    from service.web.app import specification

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

    command = commands.add_parser("openapi", help="print the OpenAPI description of the service")
    command.set_defaults(run=openapi)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    flags = {name: value for name, value in vars(arguments).items() if name in Settings.model_fields}
    try:
        settings = Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        return fail(f"The setting {name} (PLOTSIGNAL_{name.upper()}) cannot be {fault['input']!r}. {fault['msg']}.")
    configure_libraries(settings.compute_threads)
    from service.models import ModelError

    try:
        return arguments.run(arguments, settings)
    except ModelError as error:
        return fail(str(error))


def fail(message: str) -> int:
    print(f"plotsignal: {message}", file=sys.stderr)
    return FAILURE
