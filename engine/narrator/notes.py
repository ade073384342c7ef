"""A note is a few literal words on what one photo shows. The story agent sees nothing else."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Protocol

import numpy as np

from engine.narrator.brief import Brief
from engine.narrator.mood import Mood
from engine.narrator.sights import Sight
from engine.narrator.topics import Topic
from engine.narrator.words import FUNCTION, lower_words

UNCLEAR = "Unclear."

_FRAME = re.compile(r"^.{0,20}?\b(?:group|view|close-up|photo|image|picture|pair|expanse) of ")


@dataclass(frozen=True)
class Note:
    text: str
    vector: np.ndarray
    sight: Sight | None = None  # the first that it names, if it is made of sights


@dataclass(frozen=True, eq=False)
class Viewing:
    """The photos of one story."""

    paths: Sequence[Path]
    photos: np.ndarray  # embeddings
    facts: Brief
    on_step: Callable[[], None] = lambda: None  # may raise to cancel
    mood: Mood = Mood.ORDINARY  # of the facts


class NoteTaker(Protocol):
    def take(self, viewing: Viewing, topic: Topic) -> list[Note]: ...


def subject_of(note: str) -> set[str]:
    """The last word of the note's first phrase, and the one before if that may be a verb."""
    words = lower_words(_FRAME.sub("", note).partition(",")[0])
    start = dropwhile(FUNCTION.__contains__, words)
    phrase = list(takewhile(lambda word: word not in FUNCTION, start))
    return set(phrase[-2:] if phrase and phrase[-1].endswith(("ing", "s", "ed")) else phrase[-1:])
