"""`albumtale train narrator`: fit an adapter to a corpus, and a critic to its ratings."""

import hashlib
import math
import os
import random
from dataclasses import asdict
from pathlib import Path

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
from training.narrator.ratings import fit_taste
from training.narrator.vist import read_vist
from training.recipe import share_steps

RANK = 16
EPOCHS, MOST_STEPS = 2, 1600  # of other data. The shipped stories are many, and are read once
BATCH_SIZE = 4
LEARNING_RATE, PRIMED_LEARNING_RATE = 2e-3, 1.5e-3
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
    steps = share_steps(planned, max_steps)

    torch.manual_seed(seed)
    adapter = Adapter.untrained(model.decoder.shapes, RANK).to(runtime.device.torch)
    identity = {"base": weights.fingerprint, "data": digest(primer + examples)}
    trainer = Trainer(adapter, out, identity, seed, on_progress=on_progress)

    def learn(name: str, learning_rate: float) -> float | None:
        def losses(step: Step) -> dict[str, torch.Tensor]:
            batch = [encode(model, rounds[name][i]) for i in step.examples]
            return {"loss": story_loss(model, adapter, batch)}

        stage = Stage(
            name,
            losses,
            examples=len(rounds[name]),
            batch_size=BATCH_SIZE,
            steps=steps[name],
            learning_rate=learning_rate,
            warmup_steps=steps[name] // 30,
            decay=True,
            clip=1.0,
            validate=(lambda: -mean_loss(model, adapter, held_out)) if held_out else None,
            validate_every=250,
        )
        return trainer.run(stage)

    learn("primer", LEARNING_RATE)
    score = learn("stories", PRIMED_LEARNING_RATE if primer else LEARNING_RATE)
    if processes.is_first():
        lexicon = learn_lexicon((e.brief, e.sentences, e.title) for e in primer + examples)
        settings = {
            "steps": sum(steps.values()),
            "held_out_loss": None if score is None else round(-score, 3),
            **asdict(lexicon),
        }
        if rated:
            settings["taste"] = fit_taste(model, adapter, rated[:most], on_progress)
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
    return examples, [example for example in found if any(example.candidates)]


def digest(examples: object) -> str:
    return hashlib.sha256(repr(examples).encode()).hexdigest()[:16]


def save_adapter(out: Path, manifest: Manifest, adapter: Adapter) -> None:
    save_checkpoint(out, manifest, {name: w.bfloat16() for name, w in adapter.weights.items()})
