"""The passes that the narrator's adapter makes over one set of stories, and over their ratings."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from engine.nets.adapter import Adapter
from engine.nets.smolvlm import SmolVLM
from training import processes
from training.loop import Stage, Step, Trainer
from training.narrator.examples import Example
from training.narrator.objective import Encoded, encode, mean_loss, story_loss
from training.narrator.ratings import Preferences

BATCH_SIZE, _RATED_BATCH_SIZE = 4, 2
_RATED_LEARNING_RATE = 4e-4


@dataclass(frozen=True)
class Course:
    name: str
    stories: Sequence[Example]
    learning_rate: float
    rated: Sequence[Example] = ()
    ratings_name: str = "ratings"
    reminders: Sequence[Example] = ()  # of an earlier course: one joins each batch


def rated_batch_size() -> int:
    return max(_RATED_BATCH_SIZE, processes.count())


def digest(examples: object) -> str:
    return hashlib.sha256(repr(examples).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Teacher:
    model: SmolVLM
    adapter: Adapter
    trainer: Trainer
    held_out: Sequence[Encoded]

    def held_out_loss(self) -> float:
        return mean_loss(self.model, self.adapter, self.held_out)

    def imitate(self, course: Course, steps: int) -> None:
        def losses(step: Step) -> dict[str, torch.Tensor]:
            batch = [course.stories[i] for i in step.examples]
            return {"loss": self._loss(batch + _any_of(course.reminders))}

        ideas = [scene.idea for story in course.stories for scene in story.brief.scenes]
        self._run(
            course.name,
            steps,
            losses=losses,
            examples=len(course.stories),
            batch_size=BATCH_SIZE,
            learning_rate=course.learning_rate,
            validate=(lambda: -self.held_out_loss()) if self.held_out else None,
            validate_every=250,
            identity={"ideas": digest(ideas)} if any(ideas) else {},
        )

    def prefer(self, course: Course, steps: int) -> list[float]:
        """Returns the story critic's weights."""
        preferences = Preferences(self.model, self.adapter, course.rated, self.trainer.on_progress)

        def losses(step: Step) -> dict[str, torch.Tensor]:
            each = [preferences.losses(i) for i in step.examples]
            parts = {name: torch.stack([one[name] for one in each]).mean() for name in each[0]}
            # Titles are not rated, and would be forgotten.
            parts["stories"] = self._loss(_any_of(course.stories))
            return {"loss": torch.stack(list(parts.values())).sum(), **parts}

        self._run(
            course.ratings_name,
            steps,
            losses=losses,
            examples=len(course.rated),
            batch_size=rated_batch_size(),
            learning_rate=_RATED_LEARNING_RATE,
            identity={"ratings": digest([(story, story.candidates) for story in course.rated])},
        )
        return [float(f"{weight:.4g}") for weight in preferences.taste.tolist()]

    def _loss(self, stories: Sequence[Example]) -> torch.Tensor:
        return story_loss(self.model, self.adapter, [encode(self.model, x) for x in stories])

    def _run(self, name: str, steps: int, **settings: Any) -> None:
        stage = Stage(name, steps=steps, warmup_steps=steps // 30, decay=True, clip=1.0, **settings)
        self.trainer.run(stage)


def _any_of(stories: Sequence[Example]) -> list[Example]:
    """One at random, if there are any."""
    return [stories[int(torch.randint(len(stories), (1,)))]] if stories else []
