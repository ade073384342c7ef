"""`albumtale train narrator`: fit an adapter to a corpus, and it and a critic to its ratings."""

import hashlib
import math
import os
import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from engine import hub
from engine.checkpoint import Manifest, save_checkpoint
from engine.errors import AlbumtaleError
from engine.narrator.lexicon import learn_lexicon
from engine.nets.adapter import Adapter
from engine.nets.smolvlm import SmolVLM
from engine.runtime import Runtime
from training import processes
from training.loop import OnProgress, Stage, Step, Trainer, no_progress
from training.narrator.examples import CORPUS, PRIMER, Example, read_corpus
from training.narrator.objective import encode, mean_loss, story_loss
from training.narrator.ratings import Preferences
from training.narrator.vist import read_vist
from training.recipe import share_steps

RANK = 16
EPOCHS, MOST_STEPS = 2, 1600  # of other data. The shipped stories are many, and are read once
BATCH_SIZE, RATED_BATCH_SIZE = 4, 2
LEARNING_RATE, PRIMED_LEARNING_RATE, RATED_LEARNING_RATE = 2e-3, 1.5e-3, 4e-4
HELD_OUT = 40  # stories at most, and a tenth at most


def train_narrator(
    data: Path | None,
    out: Path,
    runtime: Runtime,
    *,
    max_steps: int | None = None,
    seed: int = 0,
    on_progress: OnProgress = no_progress,
) -> None:
    base = os.environ.get("ALBUMTALE_NARRATOR_BASE", hub.NARRATOR.name)
    most = (max_steps or MOST_STEPS) * BATCH_SIZE
    examples, rated = _read(data or CORPUS, most, runtime, on_progress)
    primer = [] if data else read_corpus(PRIMER)
    random.Random(seed).shuffle(examples)
    weights = runtime.weights(base)
    model = SmolVLM(weights)
    count = min(HELD_OUT, len(examples) // 10)
    held_out = [encode(model, example) for example in examples[:count]]
    rounds = {"primer": primer, "stories": examples[count:]}
    planned = {name: math.ceil(len(some) / BATCH_SIZE) for name, some in rounds.items()}
    if data:
        planned["stories"] = min(math.ceil(EPOCHS * len(examples[count:]) / BATCH_SIZE), MOST_STEPS)
    rated_batch_size = max(RATED_BATCH_SIZE, processes.count())
    planned["ratings"] = math.ceil(len(rated) / rated_batch_size)
    steps = share_steps(planned, max_steps)

    torch.manual_seed(seed)
    adapter = Adapter.untrained(model.decoder.shapes, RANK).to(runtime.device.torch)
    identity = {"base": weights.fingerprint, "data": digest(primer + examples)}
    trainer = Trainer(adapter, out, identity, seed, on_progress=on_progress)

    def run(name: str, **settings: Any) -> None:
        warmup = steps[name] // 30
        trainer.run(
            Stage(name, steps=steps[name], warmup_steps=warmup, decay=True, clip=1.0, **settings)
        )

    def imitation(name: str, chosen: Sequence[int]) -> torch.Tensor:
        return story_loss(model, adapter, [encode(model, rounds[name][i]) for i in chosen])

    def imitate(name: str, learning_rate: float) -> None:
        run(
            name,
            losses=lambda step: {"loss": imitation(name, step.examples)},
            examples=len(rounds[name]),
            batch_size=BATCH_SIZE,
            learning_rate=learning_rate,
            validate=(lambda: -mean_loss(model, adapter, held_out)) if held_out else None,
            validate_every=250,
        )

    def prefer() -> list[float]:
        preferences = Preferences(model, adapter, rated, on_progress)

        def losses(step: Step) -> dict[str, torch.Tensor]:
            each = [preferences.losses(i) for i in step.examples]
            parts = {name: torch.stack([one[name] for one in each]).mean() for name in each[0]}
            # Titles are not rated, and would be forgotten.
            reminder = torch.randint(len(rounds["stories"]), (1,)).tolist()
            parts["stories"] = imitation("stories", reminder)
            return {"loss": torch.stack(list(parts.values())).sum(), **parts}

        run(
            "ratings",
            losses=losses,
            examples=len(rated),
            batch_size=rated_batch_size,
            learning_rate=RATED_LEARNING_RATE,
            identity={"ratings": digest([(example, example.candidates) for example in rated])},
        )
        return [float(f"{weight:.4g}") for weight in preferences.taste.tolist()]

    imitate("primer", LEARNING_RATE)
    imitate("stories", PRIMED_LEARNING_RATE if primer else LEARNING_RATE)
    critic = {"taste": prefer()} if rated else {}
    if processes.is_first():
        lexicon = learn_lexicon((e.brief, e.sentences, e.title) for e in primer + examples)
        settings = {
            "steps": sum(steps.values()),
            "held_out_loss": round(mean_loss(model, adapter, held_out), 3) if held_out else None,
            **asdict(lexicon),
            **critic,
        }
        save_adapter(out, Manifest("narrator", base, weights.fingerprint, settings), adapter)


def _read(
    data: Path, most: int, runtime: Runtime, on_progress: OnProgress
) -> tuple[list[Example], list[Example]]:
    """The stories to imitate, and those with rated candidates."""
    if not data.is_dir():
        raise AlbumtaleError(f"No such folder: {data}")
    found = read_corpus(data) or read_vist(data, most, runtime, on_progress)
    if not (examples := [example for example in found if not any(example.candidates)]):
        raise AlbumtaleError(f"{data} has no story with all its photos, and without candidates.")
    return examples, [example for example in found if any(example.candidates)][:most]


def digest(examples: object) -> str:
    return hashlib.sha256(repr(examples).encode()).hexdigest()[:16]


def save_adapter(out: Path, manifest: Manifest, adapter: Adapter) -> None:
    save_checkpoint(out, manifest, {name: w.bfloat16() for name, w in adapter.weights.items()})
