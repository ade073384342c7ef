"""`albumtale train narrator`: fit an adapter to a corpus, and it and a critic to its ratings."""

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
from training.loop import OnProgress, Trainer, no_progress
from training.narrator.course import BATCH_SIZE, Course, Teacher, digest, rated_batch_size
from training.narrator.examples import CORPUS, PRIMER, WITH_IDEAS, Example, read_corpus
from training.narrator.objective import encode
from training.narrator.vist import read_vist
from training.recipe import share_steps

RANK = 16
EPOCHS, MOST_STEPS = 2, 1600  # of other data. The shipped stories are many, and are read once
LEARNING_RATE, PRIMED_LEARNING_RATE, IDEAS_LEARNING_RATE = 2e-3, 1.5e-3, 1e-3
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
    random.Random(seed).shuffle(examples)
    count = min(HELD_OUT, len(examples) // 10)
    held_out, stories = examples[:count], examples[count:]
    if data:
        primer, courses = [], [Course("stories", stories, LEARNING_RATE, rated)]
    else:
        primer = read_corpus(PRIMER)
        inspired, judged = _read(WITH_IDEAS, most, runtime, on_progress)
        courses = [
            Course("primer", primer, LEARNING_RATE),
            Course("stories", stories, PRIMED_LEARNING_RATE, rated),
            Course("ideas", inspired, IDEAS_LEARNING_RATE, judged, "rated-ideas", stories),
        ]
    steps = share_steps(
        _plan(courses, EPOCHS if data else 1, MOST_STEPS if data else None), max_steps
    )

    weights = runtime.weights(base)
    model = SmolVLM(weights)
    torch.manual_seed(seed)
    adapter = Adapter.untrained(model.decoder.shapes, RANK).to(runtime.device.torch)
    identity = {"base": weights.fingerprint, "data": digest(primer + examples)}
    trainer = Trainer(adapter, out, identity, seed, on_progress=on_progress)
    teacher = Teacher(model, adapter, trainer, [encode(model, story) for story in held_out])
    critic = {}
    for course in courses:
        teacher.imitate(course, steps[course.name])
        if course.rated:
            critic = {"taste": teacher.prefer(course, steps[course.ratings_name])}
    if processes.is_first():
        read = held_out + [story for course in courses for story in course.stories]
        settings = {
            "steps": sum(steps.values()),
            "held_out_loss": round(teacher.held_out_loss(), 3) if held_out else None,
            "takes_ideas": any(scene.idea for story in read for scene in story.brief.scenes),
            **asdict(learn_lexicon((e.brief, e.sentences, e.title) for e in read)),
            **critic,
        }
        save_adapter(out, Manifest("narrator", base, weights.fingerprint, settings), adapter)


def _plan(courses: list[Course], epochs: int, most: int | None) -> dict[str, int]:
    """The steps of each stage."""
    planned = {}
    for course in courses:
        steps = math.ceil(epochs * len(course.stories) / BATCH_SIZE)
        planned[course.name] = min(steps, most or steps)
        if course.rated:
            planned[course.ratings_name] = math.ceil(len(course.rated) / rated_batch_size())
    return planned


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


def save_adapter(out: Path, manifest: Manifest, adapter: Adapter) -> None:
    save_checkpoint(out, manifest, {name: w.bfloat16() for name, w in adapter.weights.items()})
