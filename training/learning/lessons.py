"""The user's stories as a writer is taught them. Imports no model."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from engine.habits import STOPS, capitalised
from engine.narrator.words import VOICE_WORDS, lower_words
from engine.story import Request, Shot, Voice

FEWEST_STORIES = 10
MOST_STORIES = 40  # the newest; more would only take longer
_LONGEST_LINE = 300  # characters

_PLAIN = str.maketrans({"’": "'", "‘": "'", "…": "."})
_DASH = re.compile(r"\s*(?:—|–|--)\s*| - ")
_STOP = re.compile(r" ?([.!?])[.!?]*")
_NOT_TEXT = re.compile(r"[\"“”«»*_\u200d\ufe0f]")


@dataclass(frozen=True)
class Lesson:
    id: int
    album: int  # lessons about one occasion share it
    photos: tuple[int, ...]  # their ids
    shots: tuple[Shot, ...]
    lines: tuple[str, ...]  # tidied; empty where the photo has none
    own: tuple[bool, ...]  # the user wrote or approved that line: the others are only context
    title: str = ""  # empty unless the user wrote or approved it
    hint: str = ""
    facts: tuple[str, ...] = ()  # what else the library knows, such as countries
    cased: bool = True  # the user typed capitals, so a word without one is probably no name

    @property
    def own_lines(self) -> dict[int, str]:
        """By position."""
        return {i: line for i, line in enumerate(self.lines) if line and self.own[i]}

    def request(self, voice: Voice) -> Request:
        return Request(self.shots, self.hint, voice)


def tidy(text: str) -> str:
    """Typed text as a writer could spell it: one capital, one stop, no quotes or emoji."""
    text = unicodedata.normalize("NFC", text[: 4 * _LONGEST_LINE]).translate(_PLAIN)
    text = "".join(c for c in _NOT_TEXT.sub("", text) if unicodedata.category(c)[0] != "S")
    text = _STOP.sub(r"\1", " ".join(_DASH.sub(" — ", text).split()))
    if len(text) > _LONGEST_LINE:
        text = text[:_LONGEST_LINE]
        last_stop = max(text.rfind(f"{stop} ") for stop in STOPS)
        text = text[: last_stop + 1] if last_stop > 0 else text.rsplit(" ", 1)[0]
    text = text.strip(" ,;:—").lstrip(f" ,;:—{STOPS}")
    if not lower_words(text):
        return ""
    text = re.sub(r"(?:^|[.!?] )\w|\bi\b", lambda match: match[0].upper(), text)
    return capitalised(text if text[-1] in STOPS else f"{text}.")


def voice_of(lines: Iterable[str], otherwise: Voice = "neutral") -> Voice:
    """Whoever most of the lines speak as."""
    stems = [{word.split("'")[0] for word in lower_words(line)} for line in lines]
    votes = Counter(v for v in ("we", "I") for words in stems if words & VOICE_WORDS[v])
    if not votes:
        return otherwise
    return "I" if votes["I"] > votes["we"] else "we"


def set_aside(
    lessons: Sequence[Lesson], seen: Collection[int] = ()
) -> tuple[list[Lesson], list[Lesson]]:
    """Those to teach, and the quarter to judge by: whole albums, as far as they allow.

    `seen` are the ids that the writer to beat was taught, which would flatter it.
    """
    sizes = Counter(lesson.album for lesson in lessons)
    wanted = min(max(len(lessons) // 4, 2), 5)

    def order(lesson: Lesson) -> tuple[bool, bool, bool, int]:
        draw = zlib.crc32(str(lesson.album).encode())
        return not lesson.own_lines, lesson.id in seen, sizes[lesson.album] > 1, draw

    aside = {lesson.id for lesson in sorted(lessons, key=order)[:wanted]}
    return [x for x in lessons if x.id not in aside], [x for x in lessons if x.id in aside]
