"""A story as every format tells it."""

import re
import unicodedata
from dataclasses import dataclass

from desktop.library.records import Photo, Story
from desktop.wording import days

_BREAKS = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
# Word refuses a document that holds any of these, and a terminal would obey some.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Passage:
    text: str  # empty where no sentence is written yet
    photo: Photo | None  # None where the words have outlived their photo


@dataclass(frozen=True)
class Chapter:
    story: Story
    title: str
    when: str
    where: str
    passages: tuple[Passage, ...]

    @property
    def dateline(self) -> str:
        return " · ".join(filter(None, (self.when, self.where)))

    @property
    def photos(self) -> list[Photo]:
        return [passage.photo for passage in self.passages if passage.photo]


def to_chapter(story: Story) -> Chapter:
    """A deleted photo takes its sentence with it, unless words are all that is left."""
    only_words = all(line.photo.deleted for line in story.sentences)
    passages = tuple(
        Passage(printable(line.text), None if line.photo.deleted else line.photo)
        for line in story.sentences
        if not line.photo.deleted or (only_words and line.text)
    )
    when, where = days(story.start, story.end), one_line(story.place or "")
    return Chapter(story, one_line(story.title) or where or "Untitled", when, where, passages)


def printable(text: str) -> str:
    return _CONTROLS.sub("", _BREAKS.sub("\n", text)).strip()


def one_line(text: str) -> str:
    return re.sub(r" *[\n\t][\n\t ]*", " ", printable(text))


def right_to_left(text: str) -> bool:
    """As its first letter runs."""
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"
