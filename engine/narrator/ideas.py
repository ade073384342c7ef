"""Something to say about each photo, from the phrasebook in `resources/ideas/`.

The language model is too small to think of a remark on a pier, or to pay off in its last sentence
what it set up in the first. It can work both into a story, with the facts and in the right voice.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from functools import cache
from typing import NamedTuple

import resources
from engine.narrator.brief import Brief
from engine.narrator.sights import Sight
from engine.narrator.words import PRONOUNS, first_names, lower_words, phrases, split_words

FOLDER = resources.ROOT / "ideas"
NO_TOPIC, BEST = "-", 3

Turn = tuple[str, ...]  # a few words in a row
_TURN_LENGTH = 3
_TRACE = 0.4  # a line with more than this share of an idea's turns was made from it


class Remark(NamedTuple):
    text: str
    grade: int
    steps: int = 0  # how far up the tree of sights its subject is
    any_day: bool = False  # it was not written for this occasion


@cache
def read_ideas(name: str) -> dict[str, str]:
    """Each line's subject, and its ideas with a bar between them."""
    rows = (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    return dict(row.split(": ", 1) for row in rows)


def ideas_on(subject: str, name: str) -> dict[str, int]:
    """Each with its grade, from 1 to `BEST`."""
    graded = read_ideas(name).get(subject, "").split(" | ")
    return {idea[2:]: int(idea[0]) for idea in graded if idea}


def arcs_on(topic: str) -> dict[str, int]:
    return ideas_on(topic or NO_TOPIC, "arcs")


def turns(texts: Iterable[str]) -> set[Turn]:
    """The same in every voice."""
    plain = ([word for word in lower_words(text) if word not in PRONOUNS] for text in texts)
    return {turn for words in plain for turn in phrases(words, _TURN_LENGTH)}


def is_aside(idea: str) -> bool:
    """Such as "Nobody designed the rocks, yet...", which cannot follow a time of day."""
    start = lower_words(idea)[:2]
    return "," in idea and (PRONOUNS.isdisjoint(start) or "had" in start)


def as_one_sentence(idea: str) -> str:
    """Roughly what the story agent makes of it."""
    return re.sub(r"\. (\w)", lambda start: f", and {start[1].lower()}", idea)


def traced(brief: Brief, sights: Sequence[Sight | None], lines: Sequence[str]) -> Brief:
    """With the ideas that these finished lines were made from, as far as they still show."""
    parts = [part for arc in arcs_on(brief.topic) for part in arc.split(" / ")]
    for position, (sight, line) in enumerate(zip(sights, lines, strict=True)):
        remarks = remarks_on(sight, brief.topic, brief.scenes[position].people)
        idea = joined(_source(line, (x.text for x in remarks)), _source(line, parts), position)
        brief = brief.with_idea(position, idea)
    return brief


def _source(line: str, ideas: Iterable[str]) -> str:
    written = turns([line])
    shares = {"": _TRACE} | {idea: share_in(idea, written) for idea in ideas}
    return max(shares, key=shares.__getitem__)


def joined(remark: str, part: str, position: int) -> str:
    """A photo's idea: an arc's opening comes before the remark, and its other parts after."""
    return (f"{remark} {part}" if position else f"{part} {remark}").strip()


def remarks_on(
    sight: Sight | None, topic: str, people: Sequence[str] = (), sad: bool = False
) -> Iterator[Remark]:
    """A photo with `people` gets only remarks that name them: others tell of "Leo and the baby"."""
    if sight and not people:
        for steps, broader in enumerate(sight.line[:2]):
            for text, grade in ideas_on(f"{topic} / {broader.phrase}", "moments").items():
                yield Remark(text, grade, steps)
            for text, grade in ideas_on(broader.phrase, "sad" if sad else "remarks").items():
                yield Remark(text, grade, steps, any_day=not sad)
    elif sight and not sad:
        for text, grade in ideas_on(sight.phrase, "named").items():
            if (blank := "NAMES" if people[1:] else "NAME") in split_words(text):
                yield Remark(text.replace(blank, _listed(people)), grade)


def _listed(people: Sequence[str]) -> str:
    *others, last = first_names(people)
    return f"{', '.join(others)} and {last}" if others else last


def share_in(idea: str, read: AbstractSet[Turn]) -> float:
    """How much of the idea is in what has been read."""
    own = turns(idea.split(" / "))
    return len(own & read) / max(len(own), 1)
