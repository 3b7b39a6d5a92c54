"""Base R and ggplot2, through `draw.R`."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from training.images.renderers.recipe import Drawing, Recipe, walk


def with_r(library: str, recipes: list[Recipe]) -> Iterator[Drawing]:
    rows = [
        asdict(recipe) | {"columns": recipe.columns, "walk": walk(np.random.default_rng(recipe.seed))}
        for recipe in recipes
    ]
    with TemporaryDirectory() as folder:
        Path(folder, "recipes.json").write_text(json.dumps(rows, default=np.ndarray.tolist))
        subprocess.run(["Rscript", Path(__file__).with_name("draw.R"), folder, library], check=True)
        for index in range(len(recipes)):
            boxes = json.loads(Path(folder, f"{index}.json").read_text())
            panels = sorted(boxes["panels"], key=lambda box: (round(box[1]), box[0]))
            yield Drawing(Image.open(Path(folder, f"{index}.png")).convert("RGB"), panels, boxes["covers"])
