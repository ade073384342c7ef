"""The one training loop.

A step's examples and random numbers are functions of the seed and the step's number alone. So a
checkpoint needs no generator state, and a resumed run ends at the same weights on the CPU.
"""

import json
import math
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from engine.errors import AlbumtaleError
from training import processes
from training.curves import drawing
from training.state import (
    State,
    load_state,
    read_moments,
    restore_moments,
    save_state,
    trained_weights,
)

# Called with a label, the work done and the work in all. It may raise to cancel.
OnProgress = Callable[[str, int, int], None]

STATE_FOLDER = "state"
CURVES_FOLDER = "curves"


def no_progress(label: str, done: int, total: int) -> None:
    """For callers that show none."""


@dataclass(frozen=True)
class Step:
    """What a loss is asked about."""

    examples: list[int]  # this process's share of the batch
    fraction: float  # of the stage that is done, for schedules


@dataclass(frozen=True)
class Stage:
    """Some steps of AdamW on one objective."""

    name: str
    # Returns scalars, which all become curves. The one named "loss" is minimised.
    losses: Callable[[Step], Mapping[str, torch.Tensor]]
    examples: int
    batch_size: int  # over all processes
    steps: int
    learning_rate: float
    warmup_steps: int = 0
    decay: bool = False  # along a cosine, to zero at the last step
    weight_decay: float = 0.0
    clip: float | None = None  # the largest norm of the gradient
    # Higher is better. The stage ends with the weights that scored best.
    validate: Callable[[], float] | None = None
    validate_every: int | None = None  # steps; it is always called after the last
    identity: Mapping[str, Any] = field(default_factory=dict)  # settings of this stage alone

    def rate_at(self, step: int) -> float:
        warmup = min(1.0, (step + 1) / (self.warmup_steps + 1))
        decay = (1 + math.cos(math.pi * step / self.steps)) / 2 if self.decay else 1.0
        return self.learning_rate * warmup * decay


@dataclass
class Trainer:
    """Runs stages one after another on the parameters of `model` that require gradients.

    Run again with the same `out`, it goes on from where it stopped. It leaves the result in
    `model`, for the caller to save as a writer if `processes.is_first()`.
    """

    model: torch.nn.Module  # already on its device
    out: Path
    identity: Mapping[str, Any]  # JSON that names the settings and the data
    seed: int = 0
    precision: torch.dtype = torch.float32  # of the products; trained weights stay as they are
    on_progress: OnProgress = no_progress
    save_every: float = 60.0  # seconds

    def __post_init__(self) -> None:
        self._device = self._parameters[0].device
        self._earlier: list[list[Any]] = []
        processes.average(self._parameters)

    @property
    def _parameters(self) -> list[torch.nn.Parameter]:
        return [p for p in self.model.parameters() if p.requires_grad]

    def run(self, stage: Stage) -> float | None:
        """Train one stage. Returns its best validation score, if it has one."""
        if stage.steps == 0:
            return None
        if min(stage.batch_size, stage.examples) < processes.count():
            raise AlbumtaleError("A batch must have at least one example for each process.")
        optimizer = torch.optim.AdamW(self._parameters, weight_decay=stage.weight_decay, fused=True)
        path = self.out / STATE_FOLDER / f"{stage.name}.safetensors"
        state = self._resume(stage, path, optimizer)
        if state.step < stage.steps:
            self._train(stage, state, path, optimizer)
        self.model.load_state_dict(state.best, strict=False)
        self.model.eval()
        self._earlier.append([stage.name, stage.steps])
        return state.best_score

    def _resume(self, stage: Stage, path: Path, optimizer: torch.optim.Optimizer) -> State:
        identity = json.loads(json.dumps({**self.identity, **stage.identity, "seed": self.seed}))
        state = load_state(path)
        if state is None:
            return State(identity, list(self._earlier))
        for name in sorted(identity.keys() | state.identity.keys()):
            if (then := state.identity.get(name)) != (now := identity.get(name)):
                raise AlbumtaleError(
                    f"{self.out} holds a run whose {name} is {then}, not {now}: "
                    "train into another folder."
                )
        if state.step > stage.steps:
            raise AlbumtaleError(f"{self.out} holds a longer run: train into another folder.")
        if state.earlier != self._earlier:  # an earlier stage has been trained further since
            return State(identity, list(self._earlier))
        self.model.load_state_dict(state.weights, strict=False)
        restore_moments(optimizer, state.moments)
        return state

    def _train(
        self, stage: Stage, state: State, path: Path, optimizer: torch.optim.Optimizer
    ) -> None:
        def save() -> float:
            if processes.is_first():
                state.weights, state.moments = trained_weights(self.model), read_moments(optimizer)
                save_state(path, state)
            return time.monotonic()

        scaler = torch.GradScaler(self._device.type, enabled=self.precision == torch.float16)
        saved = time.monotonic()
        with ExitStack() as stack:
            draw = None
            if processes.is_first():
                folder = self.out / CURVES_FOLDER / stage.name
                draw = stack.enter_context(drawing(folder, state.step + 1))
            while state.step < stage.steps:
                figures = self._step(stage, state.step, optimizer, scaler)
                state.step += 1
                is_last = state.step == stage.steps
                if stage.validate and (
                    is_last or state.step % (stage.validate_every or stage.steps) == 0
                ):
                    figures["validation"] = self._validate(stage.validate, state)
                if is_last or time.monotonic() - saved >= self.save_every:
                    saved = save()
                if draw:
                    draw(state.step, figures)
                    try:
                        self.on_progress(f"Training: {stage.name}", state.step, stage.steps)
                    except BaseException:
                        save()
                        raise

    def _step(
        self, stage: Stage, number: int, optimizer: torch.optim.Optimizer, scaler: torch.GradScaler
    ) -> dict[str, float]:
        stream = (self.seed, zlib.crc32(stage.name.encode()))
        entropy = np.random.SeedSequence([*stream, number, processes.rank()])
        torch.manual_seed(int(entropy.generate_state(1)[0]))
        batch = batch_at(stream, number, stage.examples, stage.batch_size)
        self.model.train()
        mixed = self.precision != torch.float32
        # A cached cast that was made without gradients would cut its weight off from them.
        with torch.autocast(self._device.type, self.precision, mixed, cache_enabled=False):
            losses = stage.losses(
                Step(batch[processes.rank() :: processes.count()], number / stage.steps)
            )
        figures = {name: float(loss.detach()) for name, loss in losses.items()}
        if not math.isfinite(figures["loss"]):
            raise AlbumtaleError(
                f"The {stage.name} loss is not finite at step {number + 1}: "
                "lower the learning rate, or check the features."
            )
        scaler.scale(losses["loss"]).backward()
        gradients = [p.grad for p in self._parameters if p.grad is not None]
        statistics = [b for n, b in self.model.named_buffers() if ".running_" in f".{n}"]
        processes.average(gradients + statistics)
        scaler.unscale_(optimizer)
        if stage.clip:
            torch.nn.utils.clip_grad_norm_(self._parameters, stage.clip)
        for group in optimizer.param_groups:
            group["lr"] = stage.rate_at(number)
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()
        return figures

    def _validate(self, validate: Callable[[], float], state: State) -> float:
        self.model.eval()
        with torch.no_grad():
            score = torch.tensor([validate()], device=self._device)
        processes.average([score])  # so that every process makes the same choice
        if state.best_score is None or float(score) > state.best_score:
            state.best_score = float(score)
            state.best = {n: w.to("cpu", copy=True) for n, w in trained_weights(self.model).items()}
        return float(score)


def batch_at(stream: tuple[int, int], step: int, examples: int, batch_size: int) -> list[int]:
    """The examples of a step. Each epoch is a fresh shuffle, and a batch may span two."""
    size = min(batch_size, examples)
    places = (divmod(place, examples) for place in range(step * size, (step + 1) * size))
    return [int(_shuffle(stream, epoch, examples)[index]) for epoch, index in places]


@lru_cache(maxsize=2)
def _shuffle(stream: tuple[int, int], epoch: int, examples: int) -> np.ndarray:
    return np.random.default_rng([*stream, epoch]).permutation(examples)
