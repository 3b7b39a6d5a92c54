"""Each part of the service imports only from the parts below it."""

import ast
from pathlib import Path

import pytest

SERVICE = Path(__file__).parents[1] / "service"
#: From the bottom up. Parts on one line may not import each other.
LAYERS = """
arrays cost errors runtime wording
plot models settings
scagnostics images
inference
options answers
inputs diagnostics
classify
batch figures startup
lineups terminal
files web
cli
__init__ __main__
"""
HEIGHTS = {part: height for height, line in enumerate(LAYERS.split("\n")) for part in line.split()}
HTTP = {"flask", "flask_swagger_ui", "gunicorn", "prometheus_client", "werkzeug"}
NEVER = {"benchmarks", "sklearn", "tests", "torch", "training"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("part", sorted(path.stem for path in SERVICE.iterdir() if path.stem != "__pycache__"))
def test_imports_point_down(part):
    for path in (SERVICE / part).rglob("*.py") if (SERVICE / part).is_dir() else [SERVICE / f"{part}.py"]:
        for package, *inner in imports(path):
            assert package not in (NEVER if part == "web" else NEVER | HTTP), f"{path} imports {package}"
            if package == "service" and inner[0] != part:
                assert HEIGHTS[inner[0]] < HEIGHTS[part], f"{path} imports service.{inner[0]}"
