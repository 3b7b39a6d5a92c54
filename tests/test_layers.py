"""Each part of the service imports only from the parts below it."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

SERVICE = Path(__file__).parents[1] / "service" / "plotsignal"
#: From the bottom up. Parts on one line may not import each other.
LAYERS = """
arrays cost errors runtime wording
sorting
plot settings
options stats
scagnostics
monitoring networks residuals
readers simulation
nulls
result
render
answers keywords
diagnostics sheets
verdict
lineups search startup
reports
api
integrations rehearsal
web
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


MODULES = {
    ".".join(path.relative_to(SERVICE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SERVICE.rglob("*.py")
}


@pytest.mark.parametrize(
    "part", sorted({path.relative_to(SERVICE).parts[0].removesuffix(".py") for path in MODULES.values()})
)
def test_imports_point_down(part):
    for path in (SERVICE / part).rglob("*.py") if (SERVICE / part).is_dir() else [SERVICE / f"{part}.py"]:
        for package, *inner in imports(path):
            assert package not in (NEVER if part == "web" else NEVER | HTTP), f"{path} imports {package}"
            if package == "plotsignal" and inner[0] != part:
                assert HEIGHTS[inner[0]] < HEIGHTS[part], f"{path} imports plotsignal.{inner[0]}"


def test_no_modules_import_each_other():
    def module_of(parts):
        return next((name for name in (".".join(parts), ".".join(parts[:-1])) if name in MODULES), None)

    graph = {name: set(map(module_of, imports(path))) - {None} for name, path in MODULES.items()}
    TopologicalSorter(graph).prepare()
    assert "plotsignal.nulls.base" in graph["plotsignal.nulls.choose"]
