"""What learning needs from each kind of writer."""

from collections.abc import Sequence, Sized
from pathlib import Path
from typing import Protocol

import torch

from engine.story import Writer
from training.learning.lessons import Lesson


class Course(Protocol):
    """The weights to start from, and the lessons in a form that they can read."""

    learning_rate: float

    @property
    def model(self) -> torch.nn.Module:
        """What training changes."""

    @property
    def taught(self) -> Sized:
        """The lessons that have a word to learn."""

    @property
    def aside(self) -> Sized: ...

    def loss(self, number: int) -> torch.Tensor:
        """The mean surprise at the user's words in a taught lesson, but for those of fact."""

    def surprise(self, folder: Path) -> float:
        """That writer's loss on the lessons set aside. Every writer is asked the same words."""

    def save(self, folder: Path) -> None: ...


class Pupil(Protocol):
    def load(self, folder: Path) -> Writer:
        """A writer of this kind."""

    def look(self, writer: Writer, lesson: Lesson) -> None:
        """Take in a lesson's photos, with a writer from `load` to help."""

    def course(self, origin: Path, taught: Sequence[Lesson], aside: Sequence[Lesson]) -> Course:
        """Once every lesson has been looked at."""
