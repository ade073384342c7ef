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
from training.loop import OnProgress, Stage, Trainer, no_progress
from training.narrator.examples import CORPUS, read_corpus
from training.narrator.objective import encode, mean_loss, story_loss
from training.narrator.ratings import fit_taste
from training.narrator.vist import read_vist

RANK = 16
EPOCHS = 2  # of a small corpus
MOST_STEPS = 1600  # unless --max-steps asks for more; about one pass over the shipped corpus
BATCH_SIZE = 4
LEARNING_RATE = 2e-3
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
    score = Trainer(adapter, out, identity, seed, on_progress=on_progress).run(stage)
    if processes.is_first():
        settings = {
            "steps": steps,
            "held_out_loss": None if score is None else round(-score, 3),
            **asdict(learn_lexicon((e.brief, e.sentences, e.title) for e in examples)),
        }
        if rated:
            settings["taste"] = fit_taste(model, adapter, rated[:most], on_progress)
        save_adapter(out, Manifest("narrator", base, weights.fingerprint, settings), adapter)


def digest(examples: object) -> str:
    return hashlib.sha256(repr(examples).encode()).hexdigest()[:16]


def save_adapter(out: Path, manifest: Manifest, adapter: Adapter) -> None:
    save_checkpoint(out, manifest, {name: w.bfloat16() for name, w in adapter.weights.items()})
