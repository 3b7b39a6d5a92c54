"""The manual's R recipes, run by R. Each file that one writes gets the answer in its comment."""

import re
import shutil
import subprocess

import pytest

import plotsignal
from benchmarks.serving import CHECKOUT

RECIPES = re.findall(r"(?ms)^```r\n(.*?)^```", (CHECKOUT / "docs/models.md").read_text(encoding="utf-8"))


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with MASS, broom, lme4, broom.mixed and DHARMa")
@pytest.mark.parametrize("recipe", RECIPES, ids=["augment", "simulate"])
def test_a_recipe_gives_its_answers(recipe, tmp_path):
    (tmp_path / "recipe.R").write_text(recipe, encoding="utf-8")
    subprocess.run(["Rscript", "recipe.R"], cwd=tmp_path, check=True, capture_output=True)
    expected = dict(re.findall(r'"(\w+\.csv)"\) +# (\w+)', recipe))
    answers = {path.name: plotsignal.classify(path) for path in tmp_path.glob("*.csv")}
    assert {name: answer.pattern if answer.signal else "null" for name, answer in answers.items()} == expected
