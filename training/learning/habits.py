"""Finding a voice's habits by counting, where a few stories are too little for gradients."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from engine.habits import STOPS, Habits
from engine.narrator.words import DANGLING, PRONOUNS, lower_words
from training.learning.lessons import Lesson
from training.learning.wording import PLAIN, Wording

_FIXED_SHARE, _FIXED_LINES = 0.6, 4  # that must have a phrase, for it to be a fixed one
_PHRASE_WORDS = 8
_MARK_LINES = 3  # that must have a mark
_MARKS = (":", ";", " —")
_MOST_SENTENCES, _MOST_WORDS = 4, 45
_SENTENCE_END = re.compile(f"(?<=[{STOPS}]) ")


def find_habits(lessons: Sequence[Lesson], wording: Wording, free: Collection[str] = ()) -> Habits:
    """`free` are the words that the writer already takes to claim little."""
    placed = [(i, len(x.lines) - 1, line) for x in lessons for i, line in x.own_lines.items()]
    if not placed:
        return Habits()

    def may_be_fixed(phrase: str) -> bool:
        words = lower_words(phrase)
        usable = [w in free and w not in wording.names for w in words]
        if not phrase[-1].isalnum():
            return all(ok or wording.may_frame(w) for w, ok in zip(words, usable, strict=True))
        # This one runs on into its sentence, so it must leave the subject to the writer.
        vague = all(ok or wording.is_vague(w) for w, ok in zip(words, usable, strict=True))
        personal = any(word.split("'")[0] in PRONOUNS for word in words)
        return vague and not personal and len(words) > 1 and words[-1] not in DANGLING

    habits = Habits(
        opening=_fixed([t for i, _, t in placed if i == 0], _beginnings, may_be_fixed),
        lead_in=_fixed([t for i, _, t in placed if i > 0], _beginnings, may_be_fixed),
        closing=_fixed([t for i, last, t in placed if i == last], _endings, may_be_fixed),
    )
    lines = [habits.plain(line) for _, _, line in placed]
    lengths = [len(lower_words(line)) for line in lines]
    sentences = np.percentile([len(_SENTENCE_END.split(line)) for line in lines], 85)
    longest = min(int(np.percentile(lengths, 95)) + 4, _MOST_WORDS)
    words = wording.harmless

    def habitual(marks: Iterable[str]) -> list[str]:
        return [mark for mark in marks if sum(mark in line for line in lines) >= _MARK_LINES]

    return replace(
        habits,
        shortest=min(max(int(np.percentile(lengths, 10)), 1), longest // 3 + 1),
        longest=longest,
        sentences=min(int(np.ceil(sentences)), _MOST_SENTENCES),
        stops="".join([".", *habitual("!?")]),
        marks=tuple(habitual(_MARKS)),
        words=tuple(sorted(words & PLAIN)),
        lively_words=tuple(sorted(words - PLAIN)),
    )


def _fixed(
    lines: Sequence[str], parts: Callable[[str], list[str]], allowed: Callable[[str], bool]
) -> str:
    """The longest part that most lines have. One that ends with a mark comes first."""
    counts = Counter(part for line in lines for part in parts(line))
    least = max(_FIXED_SHARE * len(lines), _FIXED_LINES)
    found = [part for part, count in counts.items() if count >= least and lower_words(part)]
    return max(filter(allowed, found), key=lambda x: (not x[-1].isalnum(), len(x)), default="")


def _beginnings(line: str) -> list[str]:
    return [line[: space.start()] for space in re.finditer(" ", line)][:_PHRASE_WORDS]


def _endings(line: str) -> list[str]:
    ends = [line[stop.end() :] for stop in _SENTENCE_END.finditer(line)]
    return [end for end in ends if len(end.split()) <= _PHRASE_WORDS]
