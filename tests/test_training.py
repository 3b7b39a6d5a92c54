"""A step of training for each point network. Its examples need no torch, so they are simulated even without it."""

import numpy as np
import pytest

from training.points import examples


@pytest.mark.parametrize(
    ("name", "draw"),
    [
        ("verdict", examples.independent),
        ("verdict", examples.dependent),
        ("residual", examples.sound_fit),
        ("residual", examples.unsound_fit),
    ],
)
def test_simulated_examples_fit_the_shipped_networks(models, name, draw):
    batch = examples.simulate(draw, 4, np.random.default_rng(0))
    (scores,) = models[name].run(**batch)
    assert scores.shape == (4,)
    assert np.isfinite(scores).all()


@pytest.mark.parametrize("name", ["verdict", "residual", "profile", "qq", "pattern"])
def test_a_step_of_training_moves_the_weights_and_exports_the_shipped_tensors(models, tmp_path, monkeypatch, name):
    torch = pytest.importorskip("torch")
    from plotsignal.networks.store import Model
    from training.export import seal
    from training.points import __main__ as command
    from training.points import loop, patterns, profile, qq
    from training.points.networks import Scorer
    from training.points.residual import Levelled

    monkeypatch.setattr(loop, "BATCH", 8)
    torch.manual_seed(0)
    job = command.Job(tmp_path / name, tmp_path / "checkpoint.pt", "test", effort=1, seed=0)
    if name == "pattern":
        before, draw, output = patterns.Namer().state_dict(), patterns.named, "scores"
        torch.manual_seed(0)
        network = patterns.train_namer(4, job.rng(0), job.checkpoint)
    else:
        network, null, draw = {
            "verdict": (Scorer(margins=False), examples.independent, examples.dependent),
            "residual": (Scorer(margins=True), examples.sound_fit, examples.unsound_fit),
            "profile": (profile.ProfileScorer(), profile.either_noise, profile.drift),
            "qq": (qq.QQScorer(), qq.normal_sample, qq.other_sample),
        }[name]
        before, output = {key: value.clone() for key, value in network.state_dict().items()}, "score"
        # The weights that are kept are an average, which is updated every fourth step.
        job.train(network, null, draw, steps=4)
    for key, weights in network.named_parameters():
        assert weights.isfinite().all()
        assert not torch.equal(weights, before[key]), key

    job.export(Levelled(network) if name == "residual" else network, draw, output)
    seal(job.folder, "test")
    trained, shipped = Model(job.folder).manifest, models[name].manifest
    assert (trained.inputs, trained.outputs) == (shipped.inputs, shipped.outputs)
