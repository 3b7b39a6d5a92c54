"""Rebuilds one of the models that judge points: `python -m training.points verdict`."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from plotsignal.networks.store import ModelStore
from plotsignal.settings import BUNDLED
from plotsignal.stats.profiles import CHANNELS
from training.export import export_network, seal
from training.points import examples, nulls, odds, patterns, profile, qq, residual
from training.points.networks import Scorer
from training.points.scorers import train_scorer


@dataclass
class Job:
    folder: Path
    checkpoint: Path
    version: str
    #: The share of the full number of steps and draws.
    effort: float
    seed: int

    def scaled(self, count: int) -> int:
        return round(count * self.effort)

    def rng(self, stage: int) -> Generator:
        """A stream for each stage, so that a resumed run calibrates on the same draws."""
        return np.random.default_rng([self.seed, stage, *self.folder.name.encode()])

    def train(self, scorer: nn.Module, null: nulls.Draw, signal: nulls.Draw, steps: int) -> nn.Module:
        train_scorer(scorer, null, signal, self.scaled(steps), self.rng(0), self.checkpoint)
        return scorer

    def export(self, network: nn.Module, draw: nulls.Draw, output: str = "score") -> Path:
        inputs = examples.simulate(draw, 4, self.rng(1))
        inputs.pop("label", None)
        export_network(network, self.folder, inputs, [output])
        return self.folder / "model.onnx"


def build_verdict(job: Job) -> None:
    scorer = job.train(Scorer(margins=False), examples.independent, examples.dependent, 20_000)
    network = job.export(scorer, examples.dependent)
    table = nulls.exact_table(network, examples.independent, job.scaled(100_000), job.rng(2))
    seal(job.folder, job.version, calibration=table)
    weights = odds.fit_odds(ModelStore(job.folder.parent), job.scaled(3000), job.rng(3))
    seal(job.folder, job.version, calibration=table | weights)


def build_residual(job: Job) -> None:
    scorer = job.train(Scorer(margins=True), examples.sound_fit, examples.unsound_fit, 16_000)
    rows = residual.scored_nulls(scorer, job.scaled(600_000), job.rng(2), job.checkpoint.with_suffix(".nulls.pt"))
    network = residual.Levelled(scorer)
    residual.fit_levels(network, rows, job.scaled(12_000), job.rng(3), job.checkpoint.with_suffix(".levels.pt"))
    job.export(network, examples.unsound_fit)
    seal(job.folder, job.version, calibration=residual.levelled_table(network, rows))


def build_profile(job: Job) -> None:
    network = job.export(job.train(profile.ProfileScorer(), profile.either_noise, profile.drift, 10_000), profile.drift)
    keys, rng = (1, CHANNELS), job.rng(2)
    rows = [nulls.knots(nulls.null_scores(network, profile.noise, key, job.scaled(500_000), rng)) for key in keys]
    seal(job.folder, job.version, calibration=nulls.table(keys, rows))


def build_qq(job: Job) -> None:
    network = job.export(job.train(qq.QQScorer(), qq.normal_sample, qq.other_sample, 8000), qq.other_sample)
    seal(
        job.folder,
        job.version,
        calibration=nulls.exact_table(network, qq.normal_sample, job.scaled(50_000), job.rng(2)),
    )


def build_pattern(job: Job) -> None:
    job.export(patterns.train_namer(job.scaled(12_000), job.rng(0), job.checkpoint), patterns.named, "scores")
    seal(job.folder, job.version, patterns.LABELS)


BUILDS: dict[str, Callable[[Job], None]] = {
    "verdict": build_verdict,
    "residual": build_residual,
    "profile": build_profile,
    "qq": build_qq,
    "pattern": build_pattern,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.points", description=__doc__)
    parser.add_argument("models", nargs="+", choices=BUILDS)
    parser.add_argument("--store", type=Path, default=BUNDLED, help="the folder of models to write into")
    parser.add_argument(
        "--checkpoints", type=Path, default=Path(".work/checkpoints"), help="training resumes from here"
    )
    parser.add_argument("--effort", type=float, default=1.0, help="the share of the full steps and null draws")
    parser.add_argument("--version", default="1.0.0")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    for name in arguments.models:
        torch.manual_seed(arguments.seed)
        checkpoint = arguments.checkpoints / f"{name}-{arguments.seed}-{arguments.effort}.pt"
        BUILDS[name](Job(arguments.store / name, checkpoint, arguments.version, arguments.effort, arguments.seed))


if __name__ == "__main__":
    main()
