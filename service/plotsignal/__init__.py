"""plotsignal: says whether a scatter or residual plot shows structure. Start with `plotsignal.classify`.

The names of `api.py` are imported on first use, so importing the package loads no library and no model.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from plotsignal.errors import InputError as InputError

if TYPE_CHECKING:
    from plotsignal.api import *  # noqa: F403


def __getattr__(name: str) -> object:
    # `from plotsignal import cost` asks here first, and must not bring in the whole API.
    if name.startswith("_") or find_spec(f"plotsignal.{name}") or name not in __dir__():
        raise AttributeError(f"module 'plotsignal' has no attribute {name!r}")
    return getattr(import_module("plotsignal.api"), name)


def __dir__() -> list[str]:
    return ["InputError", *import_module("plotsignal.api").__all__]
