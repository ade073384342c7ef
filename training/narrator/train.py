"""`albumtale train narrator`: fit an adapter to a corpus of stories."""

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
from training.narrator.examples import CORPUS, Example, read_corpus
from training.narrator.objective import encode, mean_loss, story_loss
from training.narrator.preference import branch, preference_loss
from training.narrator.vist import read_vist

RANK = 16
EPOCHS = 2  # of a small corpus
MOST_STEPS = 1250  # unless --max-steps asks for more; about one pass over the shipped corpus
BATCH_SIZE = 4
LEARNING_RATE = 1e-3
PREFERENCE_BATCH_SIZE, PREFERENCE_LEARNING_RATE = 2, 1e-4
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
    data = data or CORPUS
    if not data.is_dir():
        raise AlbumtaleError(f"No such folder: {data}")
    most = (max_steps or MOST_STEPS) * BATCH_SIZE
    examples = read_corpus(data) or read_vist(data, most, runtime, on_progress)
    rated = [example for example in examples if any(example.candidates)]
    examples = [example for example in examples if not any(example.candidates)]
    if not examples:
        raise AlbumtaleError(f"{data} has no story with all its photos, and without candidates.")
    random.Random(seed).shuffle(examples)
    weights = runtime.weights(base)
    model = SmolVLM(weights)
    stories = [encode(model, example) for example in examples]
    count = min(HELD_OUT, len(stories) // 10)
    held_out, stories = stories[:count], stories[count:]

    torch.manual_seed(seed)
    adapter = Adapter.untrained(model.decoder.shapes, RANK).to(runtime.device.torch)
    steps = max_steps or min(math.ceil(EPOCHS * len(stories) / BATCH_SIZE), MOST_STEPS)
    stage = Stage(
        "stories",
        lambda step: {"loss": story_loss(model, adapter, [stories[i] for i in step.examples])},
        examples=len(stories),
        batch_size=BATCH_SIZE,
        steps=steps,
        learning_rate=LEARNING_RATE,
        warmup_steps=steps // 30,
        decay=True,
        clip=1.0,
        validate=(lambda: -mean_loss(model, adapter, held_out)) if held_out else None,
        validate_every=250,
    )
    identity = {"base": weights.fingerprint, "data": digest(examples)}
    trainer = Trainer(adapter, out, identity, seed, on_progress=on_progress)
    score = trainer.run(stage)
    if rated:
        trainer.run(_preferring(model, adapter, rated, max_steps))
    if processes.is_first():
        settings = {
            "steps": steps,
            "held_out_loss": None if score is None else round(-score, 3),
            **asdict(learn_lexicon((e.brief, e.sentences, e.title) for e in examples)),
        }
        save_adapter(out, Manifest("narrator", base, weights.fingerprint, settings), adapter)


def _preferring(
    model: SmolVLM, adapter: Adapter, rated: list[Example], max_steps: int | None
) -> Stage:
    """One pass over the stories with candidates, held near to the adapter as it is now."""
    reference = Adapter({name: w.detach().clone() for name, w in adapter.weights.items()})

    def losses(step: Step) -> dict[str, torch.Tensor]:
        stories = (branch(model, rated[i]) for i in step.examples)
        each = [preference_loss(model, adapter, reference, story) for story in stories]
        return {"loss": torch.stack(each).mean()}

    batch_size = max(PREFERENCE_BATCH_SIZE, processes.count())
    steps = min(math.ceil(len(rated) / batch_size), max_steps or MOST_STEPS)
    return Stage(
        "preferences",
        losses,
        examples=len(rated),
        batch_size=batch_size,
        steps=steps,
        learning_rate=PREFERENCE_LEARNING_RATE,
        warmup_steps=steps // 20,
        decay=True,
        clip=1.0,
        identity={"ratings": digest([(example, example.candidates) for example in rated])},
    )


def digest(examples: object) -> str:
    return hashlib.sha256(repr(examples).encode()).hexdigest()[:16]


def save_adapter(out: Path, manifest: Manifest, adapter: Adapter) -> None:
    save_checkpoint(out, manifest, {name: w.bfloat16() for name, w in adapter.weights.items()})
