"""Sets of images with known markers, and how closely found points match them."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.spatial import KDTree

from plotsignal.arrays import Floats
from plotsignal.plot import Kind

MAX_PIXELS = 40_000_000
OVERLAPS = ("low", "middle", "high")


@dataclass(frozen=True)
class Sample:
    file: Path
    renderer: str
    #: `null`, `clear`, `borderline`, `facets` or `other`.
    content: str
    kind: Kind
    x: Floats
    y: Floats
    #: The centres of the markers that no legend hides, in pixels.
    points: Floats
    marker_px: float
    panels: int

    @property
    def overlap(self) -> str:
        """By the share of markers within one diameter of another: below 0.2, up to 0.6, or above."""
        share = np.mean(KDTree(self.points).query(self.points, 2)[0][:, 1] < self.marker_px)
        return OVERLAPS[int(share >= 0.2) + int(share > 0.6)]

    def f1(self, found: Floats) -> float:
        """With points paired one to one, within a marker's radius or 2 pixels."""
        near = KDTree(found).query_ball_point(self.points, max(2, self.marker_px / 2))
        columns, starts = np.array([*chain(*near)], int), np.cumsum([0, *map(len, near)])
        graph = csr_array((np.ones(len(columns)), columns, starts), (len(self.points), len(found)))
        pairs = np.count_nonzero(maximum_bipartite_matching(graph) >= 0)
        return 2 * pairs / (len(self.points) + len(found))


def read_samples(folder: Path) -> Iterator[Sample]:
    """A set made by `training.images.sets`, or one described by an `index.jsonl.gz`."""
    if (folder / "index.jsonl.gz").exists():
        yield from indexed_samples(folder)
        return
    for file in sorted(folder.glob("*.png")):
        row = json.loads(file.with_suffix(".json").read_text())
        if "renderer" not in row:
            continue
        arrays = np.array(row["x"]), np.array(row["y"]), np.reshape(row["points"], (-1, 2))
        yield Sample(file, row["renderer"], row["content"], row["kind"], *arrays, row["marker_px"], len(row["panels"]))


def indexed_samples(folder: Path) -> Iterator[Sample]:
    with gzip.open(folder / "index.jsonl.gz") as lines:
        for row in map(json.loads, lines):
            file, nothing = folder / row["file"], np.empty((0, 2))
            if row["kind"] == "other":
                yield Sample(file, row["renderer"], "other", "scatter", nothing, nothing, nothing, 0, 0)
                continue
            points = np.delete(np.column_stack([row["px"], row["py"]]), row["hidden"], axis=0)
            content, x, y = "null" if row["truth"] == "null" else "clear", np.array(row["x"]), np.array(row["y"])
            yield Sample(file, row["renderer"], content, row["kind"], x, y, points, row["marker_px"], 1)


def print_scores(scores: Iterable[tuple[str, str, float]]) -> None:
    """A table of means, from rows of (figure, renderer, value)."""
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, renderer, value in scores:
        figures[name][renderer].append(value)
    renderers = sorted({renderer for row in figures.values() for renderer in row})
    print("| Figure | Count | All |", " | ".join(renderers), "|")
    print("|---" * (3 + len(renderers)) + "|")
    for name, row in sorted(figures.items()):
        values = np.concatenate(list(row.values()))
        means = [f"{np.mean(row[renderer]):.3f}" if renderer in row else "" for renderer in renderers]
        print(f"| {name} | {len(values):,} | {values.mean():.3f} |", " | ".join(means), "|")
