"""How a learned voice shapes its lines. The defaults are those of the shipped writers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.errors import AlbumtaleError
from engine.narrator.words import CHEERFUL, PRONOUNS, VOICE_WORDS, lower_words
from engine.story import Voice

STOPS = ".!?"


@dataclass(frozen=True)
class Habits:
    """A line is all that is written under one photo. Its fixed phrases do not count as words."""

    shortest: int = 5  # words in a line
    longest: int = 25
    sentences: int = 1  # at most, in a line
    stops: str = "."  # what may end a sentence
    marks: tuple[str, ...] = ()  # what may stand inside one, besides a comma
    opening: str = ""  # begins the first line
    lead_in: str = ""  # begins each later one
    closing: str = ""  # follows the last
    words: tuple[str, ...] = ()  # further words that claim nothing
    lively_words: tuple[str, ...] = ()  # likewise, but never in a sober story
    vigilance: int = 1  # multiplies how many lines SigLIP 2 is shown, and how much it counts

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Habits":
        """Those in a checkpoint's settings, which need have none."""
        try:
            stored: dict[str, Any] = dict(settings.get("habits", {}))
            stored |= {key: tuple(v) for key, v in stored.items() if isinstance(v, list)}
            return cls(**stored)
        except (TypeError, ValueError) as error:
            raise AlbumtaleError(f"This writer's habits cannot be read: {error}") from error

    def suited(self, voice: Voice, sober: bool) -> "Habits":
        """Without what would speak as somebody else, or be cheerful at a funeral."""
        banned = PRONOUNS - VOICE_WORDS[voice]
        banned |= {*CHEERFUL, *self.lively_words} if sober else set()

        def suits(text: str) -> bool:
            stems = {stem for word in lower_words(text) for stem in (word, word.split("'")[0])}
            return stems.isdisjoint(banned) and not (sober and "!" in text)

        return replace(
            self,
            stops="." if sober else self.stops,
            opening=self.opening * suits(self.opening),
            lead_in=self.lead_in * suits(self.lead_in),
            closing=self.closing * suits(self.closing),
            words=tuple(filter(suits, self.words)),
            lively_words=tuple(filter(suits, self.lively_words)),
        )

    def beginning(self, position: int) -> str:
        return self.lead_in if position else self.opening

    def framed(self, line: str, position: int, count: int) -> str:
        """The line at that place among `count`, with its fixed phrases."""
        closing = self.closing if position == count - 1 else ""
        return " ".join(filter(None, [self.beginning(position), line, closing]))

    def plain(self, line: str) -> str:
        """The line without them."""
        for phrase in filter(None, [self.opening, self.lead_in]):
            line = line.removeprefix(f"{phrase} ")
        return self.without_closing(line)

    def without_closing(self, line: str) -> str:
        return line.removesuffix(f" {self.closing}") if self.closing else line

    @property
    def free_words(self) -> tuple[str, ...]:
        return self.words + self.lively_words


USUAL = Habits()


def starts_sentence(before: str) -> bool:
    """Whether a capital follows this text."""
    return not before or before[-1] in STOPS


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
