"""The manual's examples run, and its links lead somewhere."""

import json
import os
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest

from benchmarks.bodies import as_png, draw
from benchmarks.serving import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md")), *sorted(CHECKOUT.glob("model_store/*/card.md"))]
#: Other examples install, train or start something.
RUNNABLE = re.compile(r"(\$ )?(curl|plotsignal classify|import) ")


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"))


EXAMPLES = [
    pytest.param(language, code, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (language, code) in enumerate(blocks(page))
    if RUNNABLE.match(code)
]


@pytest.fixture
def run(server, program, tmp_path):
    """Runs an example against the server, beside the files that the manual takes the reader to have."""
    (tmp_path / "examples").symlink_to(CHECKOUT / "examples")
    (tmp_path / "plot.png").write_bytes(as_png(draw("gaussian", 100)))
    log = pl.read_csv(CHECKOUT / "examples/deliveries.csv").rename({"zone": "region"})
    log[:120].write_parquet(tmp_path / "last-hour.parquet")
    log[120:].write_parquet(tmp_path / "good-days.parquet")
    prelude = f'curl() {{ {program("curl")} -sS --fail-with-body "$@" || exit; }}\n'
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(language, code):
        code = code.replace("localhost:8000", f"127.0.0.1:{server.port}")
        command = [sys.executable, "-c", code] if language == "python" else ["bash", "-c", prelude + code]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True)
        assert not done.stderr, done.stdout
        return done

    return run


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_the_examples_run(run, language, code):
    if language == "console":
        command, _, shown = code.removeprefix("$ ").partition("\n")
        assert without_figures(run("sh", command).stdout) == without_figures(shown)
    else:
        assert run(language, code).returncode == 0


def without_figures(text):
    """Their last digits differ between processors."""
    return re.sub(r"\d[-.e\d]*", "", text).split()


def test_the_readme_shows_the_real_answer(run):
    (_, command), (_, shown) = [block for block in blocks(PAGES[0]) if block[1].startswith(("curl", "{"))][:2]
    # Each number is right to the last digit that is shown.
    rounded = {
        "parse_float": lambda text: pytest.approx(float(text), abs=0.51 * 10.0 ** Decimal(text).as_tuple().exponent)
    }
    assert json.loads(run("sh", command).stdout) == json.loads(shown, **rounded)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^-\w]", "", text.lower().replace(" ", "-")) for text in headings]
