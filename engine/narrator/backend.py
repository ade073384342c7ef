"""What the narrator needs from an image-text model."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import torch
from PIL import Image

from engine.narrator.words import MUST_BE_GIVEN, READING
from engine.nets.session import Thread

QUESTION = "Describe this photo in one short sentence."
OPENINGS = ("A", "An", "People", "Several", "Some")
READINGS = 5
READING_TEMPERATURE = 0.7
READING_TOKENS = 26

OnStep = Callable[[], None]  # called often, and may raise to cancel


class Continuing(Protocol):
    """See `engine.nets.session.Session`."""

    def extend(
        self, threads: Sequence[Thread], pieces: Sequence[Sequence[int]]
    ) -> tuple[list[Thread], torch.Tensor]: ...

    def keep_only(self, threads: Sequence[Thread]) -> list[Thread]: ...


class Backend(Protocol):
    preamble: list[int]  # the tokens before a story's heading

    def encode(self, text: str) -> list[int]: ...

    def decode(self, tokens: Sequence[int]) -> str: ...

    def read(self, images: Sequence[Image.Image], on_step: OnStep) -> list[list[str]]:
        """For each picture, a few independent answers to `QUESTION`, in plain tokens."""

    def session(self) -> Continuing:
        """A fresh one, for telling a story."""


def plain_tokens(vocabulary: Mapping[str, int]) -> list[int]:
    """The tokens of a note after its first. With no capitals, digits or quotes among them, a note
    has no natural way to give a name or a sign's text."""
    banned, plain = MUST_BE_GIVEN | READING, re.compile(r"[Ġ▁]?[a-z]+|[,.-]|'s")
    return sorted(
        token
        for text, token in vocabulary.items()
        if plain.fullmatch(text) and not (text[0] in "Ġ▁" and text[1:] in banned)
    )
