import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from engine.errors import AlbumtaleError
from training.loop import Stage, Trainer, batch_at
from training.state import load_state


class Stop(Exception):
    pass


def fit(out, steps=12, stop_at=None, identity=None, **stage):
    torch.manual_seed(0)
    model = torch.nn.Sequential(
        torch.nn.Linear(3, 8), torch.nn.BatchNorm1d(8), torch.nn.Dropout(0.2), torch.nn.Linear(8, 1)
    )
    model[0].requires_grad_(False)
    inputs = torch.randn(20, 3)

    def losses(step):
        batch = inputs[step.examples]
        return {"loss": (model(batch)[:, 0] - batch.sum(1)).square().mean()}

    def on_progress(label, done, total):
        if (label, done) == stop_at:
            raise Stop

    trainer = Trainer(model, out, identity or {}, on_progress=on_progress)
    for name in ("first", "second"):
        trainer.run(Stage(name, losses, 20, 8, steps, **{"learning_rate": 0.05, **stage}))
    return model.state_dict()


@pytest.mark.parametrize("stage", ["first", "second"])
def test_a_cancelled_run_resumes_to_the_same_weights(tmp_path, stage):
    with pytest.raises(Stop):
        fit(tmp_path / "stopped", stop_at=(f"Training: {stage}", 5), decay=True)
    resumed, whole = fit(tmp_path / "stopped", decay=True), fit(tmp_path / "whole", decay=True)
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def test_a_finished_run_can_be_made_longer_but_not_shorter(tmp_path):
    fit(tmp_path / "a", steps=4)
    torch.testing.assert_close(fit(tmp_path / "a"), fit(tmp_path / "b"), rtol=0, atol=0)
    with pytest.raises(AlbumtaleError, match="longer run"):
        fit(tmp_path / "a", steps=4)


def test_it_learns_draws_curves_and_stores_no_frozen_weight(tmp_path):
    fit(tmp_path, steps=40, learning_rate=0.02)
    curve = EventAccumulator(str(tmp_path / "curves" / "first")).Reload().Scalars("loss")
    assert [point.step for point in curve] == list(range(1, 41))
    assert sum(p.value for p in curve[-5:]) < sum(p.value for p in curve[:5]) / 2
    stored = load_state(tmp_path / "state" / "first.safetensors").weights
    assert "0.weight" not in stored
    assert "1.running_mean" in stored


def test_a_stage_ends_with_the_weights_that_validated_best(tmp_path):
    scores = iter([1, 5, 2, 1, 5, 2])
    chosen = fit(tmp_path, validate=lambda: next(scores), validate_every=4)
    state = load_state(tmp_path / "state" / "second.safetensors")
    assert state.best_score == 5
    assert chosen["3.weight"].equal(state.best["3.weight"])
    assert not chosen["3.weight"].equal(state.weights["3.weight"])


def test_other_settings_a_damaged_state_and_divergence_are_named(tmp_path):
    fit(tmp_path, steps=1, identity={"hidden": 8})
    with pytest.raises(AlbumtaleError, match="hidden is 8, not 9"):
        fit(tmp_path, identity={"hidden": 9})
    (tmp_path / "state" / "first.safetensors").write_bytes(b"\x80\x04a pickle")
    with pytest.raises(AlbumtaleError, match="damaged"):
        fit(tmp_path)
    with pytest.raises(AlbumtaleError, match="not finite"):
        fit(tmp_path / "wild", learning_rate=1e30)


@given(st.integers(1, 40), st.integers(1, 50))
def test_an_epoch_holds_each_example_once(examples, batch_size):
    seen = [i for step in range(examples) for i in batch_at((0, 0), step, examples, batch_size)]
    assert sorted(seen[:examples]) == list(range(examples))
