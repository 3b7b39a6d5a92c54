"""Power on simulated plots."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks.verdict.designs import NOISE_LEVELS, QQ_ALTERNATIVES, Design, Points, linear_design
from benchmarks.verdict.judge import p_values, stream
from plotsignal.arrays import Floats
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot

#: Grows with the evidence.
Statistic = Callable[[Floats, Floats], float]


def draws_of(name: str, design: Design, n: int, noise: float, count: int) -> list[Points]:
    rng = stream("power", name, n, noise)
    return [design(rng, n, noise) for _ in range(count)]


def our_power(models: ModelStore, designs: Mapping[str, Design], n: int, count: int) -> Floats:
    """By design and noise level."""
    cells = (draws_of(name, design, n, noise, count) for name, design in designs.items() for noise in NOISE_LEVELS)
    powers = [np.mean(p_values((Plot(*points) for points in cell), models) <= 0.05) for cell in cells]
    return np.reshape(powers, (len(designs), -1))


def peer_power(peer: Statistic, designs: Mapping[str, Design], n: int, count: int) -> Floats:
    """On the first `count` of our draws."""
    cells = (draws_of(name, design, n, noise, count) for name, design in designs.items() for noise in NOISE_LEVELS)
    return np.reshape([share_above_shuffles(peer, cell) for cell in cells], (len(designs), -1))


def share_above_shuffles(statistic: Statistic, cell: Sequence[Points]) -> float:
    """As in Simon and Tibshirani's study, the 5% threshold comes from the same cell with y shuffled."""
    rng = stream("shuffles")
    threshold = np.quantile([statistic(x, rng.permutation(y)) for x, y in cell], 0.95, method="weibull")
    return float(np.mean([statistic(x, y) > threshold for x, y in cell]))


def linear_misses(models: ModelStore, count: int) -> tuple[float, float]:
    """Ours and the t-test's, at the published network's false-alarm rate."""
    rng, ours, theirs = stream("linear design"), [], []
    for _ in range(max(count // 500, 1)):
        draws = [linear_design(rng) for _ in range(500)]
        ours += list(p_values((Plot(*points) for points in draws), models))
        theirs += [stats.pearsonr(*points).pvalue for points in draws]
    return float(np.mean(np.array(ours) > 0.0179)), float(np.mean(np.array(theirs) > 0.0179))


def qq_power(models: ModelStore, count: int) -> tuple[float, float]:
    """Ours and Shapiro and Wilk's, averaged over the alternatives and three sizes."""
    rng = stream("qq")
    samples = [
        distribution(rng, n) for distribution in QQ_ALTERNATIVES.values() for n in (20, 50, 200) for _ in range(count)
    ]
    ours = p_values((Plot(np.arange(len(y), dtype=float), y, "qq") for y in samples), models)
    return float(np.mean(ours <= 0.05)), float(np.mean([stats.shapiro(y).pvalue <= 0.05 for y in samples]))


def draw_curves(names: Sequence[str], powers: Mapping[str, Floats], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 5.4), layout="constrained")
    panels = figure.subplots(2, 4, sharex=True, sharey=True).ravel()
    for row, (name, panel) in enumerate(zip(names, panels, strict=True)):
        for method, power in powers.items():
            style = {"color": "black", "linewidth": 2.5, "zorder": 3} if method == "plotsignal" else {"linewidth": 1.2}
            panel.plot(NOISE_LEVELS, power[row], label=method, **style)
        panel.set(title=name, ylim=(0, 1.03), xticks=NOISE_LEVELS)
    figure.supxlabel("noise")
    figure.supylabel("power at 5% false alarms, 320 points")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(powers), frameon=False)
    figure.savefig(path, dpi=90)
