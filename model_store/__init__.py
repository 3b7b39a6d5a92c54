"""The bundled models, one folder each."""

from pathlib import Path

BUNDLED = Path(__file__).parent
