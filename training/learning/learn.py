"""One run of learning: look at the photos, train through the one loop, and judge the result."""

import gc
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from engine.checkpoint import read_manifest
from engine.errors import AlbumtaleError
from engine.habits import Habits
from engine.runtime import Runtime
from engine.story import Telling, Voice, Writer
from training.learning import verdict
from training.learning.lessons import Lesson, set_aside, voice_of
from training.learning.narrator import NarratorPupil
from training.learning.pupil import Course, Pupil
from training.learning.recurrent import RecurrentPupil
from training.loop import Stage, Step, Trainer

# Called with what is going on, the share of all that is done, and after a step, its loss.
# It may raise to cancel.
OnAdvance = Callable[[str, float, float | None], None]

_EPOCHS, _MOST_STEPS = 5, 100  # a step is one story
# What each piece of work costs the narrator, in seconds on two cores. Only the ratios matter.
_PHOTO, _STEP, _LINE = 0.01, 0.6, 0.5


@dataclass(frozen=True)
class Plan:
    lessons: Sequence[Lesson]
    origin: Path  # the checkpoint to train
    rival: Path  # the one to beat: the same, or one that was learned from it
    seen: Collection[int]  # the ids of the lessons that the rival was taught
    out: Path  # gets the checkpoint, beside the loop's own files


def learn(plan: Plan, runtime: Runtime, on_advance: OnAdvance) -> verdict.Verdict:
    """One large model is held at a time, so each part loads its own and lets it go."""
    run = _Run(plan, runtime, on_advance)
    before = run.tell(plan.rival, "Writing the stories that were set aside", look=True)
    gc.collect()
    loss = run.train()
    gc.collect()
    after = run.tell(plan.out, "Writing them again, in your style")
    was, now = run.truth(plan.rival, before), run.truth(plan.out, after)
    samples = (
        verdict.Sample(lesson.id, Telling(lesson.title, "", lesson.lines), *told)
        for lesson, *told in zip(run.aside, before, after, strict=True)
    )
    return verdict.Verdict(
        tuple(lesson.id for lesson in run.taught),
        tuple(samples),
        run.voice,
        loss,
        (float(was.mean()), float(now.mean())),
        verdict.slack(was, now),
    )


class _Run:
    def __init__(self, plan: Plan, runtime: Runtime, on_advance: OnAdvance) -> None:
        self._plan, self._runtime, self._on_advance = plan, runtime, on_advance
        self.taught, self.aside = set_aside(plan.lessons, plan.seen)
        self._pupil: Pupil = (
            NarratorPupil(runtime)
            if read_manifest(plan.origin).kind == "narrator"
            else RecurrentPupil(runtime)
        )
        usual = voice_of(line for lesson in plan.lessons for line in lesson.lines)
        own = (line for lesson in plan.lessons for line in lesson.own_lines.values())
        self.voice: Voice = voice_of(own, usual)
        self._steps = min(_EPOCHS * len(self.taught), _MOST_STEPS)
        self._done, self._stage = 0.0, ""
        self._total = _PHOTO * sum(len(lesson.shots) for lesson in plan.lessons)
        self._total += _STEP * self._steps + 2 * _LINE * sum(len(x.shots) for x in self.aside)

    def _advance(self, work: float = 0.0, loss: float | None = None) -> None:
        self._done += work
        self._on_advance(self._stage, min(self._done / self._total, 1.0), loss)

    def tell(self, folder: Path, stage: str, *, look: bool = False) -> list[Telling]:
        self._stage = "Looking at the photos" if look else stage
        self._advance()
        writer: Writer = self._pupil.load(folder)
        for lesson in self._plan.lessons if look else ():
            self._pupil.look(writer, lesson)
            self._advance(_PHOTO * len(lesson.shots))
        self._stage, stories = stage, []
        for lesson in self.aside:
            stories.append(writer.write(lesson.request(self.voice), lambda _: self._advance()))
            self._advance(_LINE * len(lesson.shots))
        return stories

    def train(self) -> tuple[float, float]:
        """Returns the loss on the lessons set aside, before and after."""
        self._stage, plan = "Learning your style", self._plan
        self._advance()
        course: Course = self._pupil.course(plan.origin, self.taught, self.aside)
        if not (course.taught and course.aside):
            raise AlbumtaleError("Too few of these stories have a sentence of yours: edit some.")
        latest = [0.0]

        def losses(step: Step) -> dict[str, torch.Tensor]:
            loss = course.loss(step.examples[0])
            latest[0] = float(loss.detach())
            return {"loss": loss}

        # The lessons set aside choose nothing here, so that they can judge fairly.
        stage = Stage(
            "style",
            losses,
            examples=len(course.taught),
            batch_size=1,
            steps=self._steps,
            learning_rate=course.learning_rate,
            warmup_steps=3,
            decay=True,
            clip=1.0,
        )
        Trainer(
            course.model,
            plan.out,
            identity={},
            on_progress=lambda *_: self._advance(_STEP, latest[0]),
            save_every=np.inf,
        ).run(stage)
        course.save(plan.out)
        return course.surprise(plan.rival), course.surprise(plan.out)

    def truth(self, folder: Path, stories: Sequence[Telling]) -> np.ndarray:
        """How well each line picks out its own photo among those of all the lessons."""
        habits = Habits.of(read_manifest(folder).settings)
        lines = [habits.plain(line) for story in stories for line in story.sentences]
        photos = self._runtime.embeddings([s for x in [*self.aside, *self.taught] for s in x.shots])
        return verdict.matches(self._runtime.encoder.embed_texts(lines), range(len(lines)), photos)
