"""Which of the user's words are voice, and which are facts. When in doubt, a word is a fact."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import resources
from engine.habits import STOPS
from engine.narrator.sights import read_sights
from engine.narrator.words import (
    FUNCTION,
    MUST_BE_GIVEN,
    PRONOUNS,
    TIMES,
    lower_words,
    split_words,
    with_inflections,
)
from training.learning.lessons import Lesson

_CLASSES = tomllib.loads((resources.ROOT / "prompts" / "style.toml").read_text("utf-8"))
PLAIN, LIVELY, FRAMING = (frozenset(_CLASSES[c].split()) for c in ("plain", "lively", "framing"))
# Endings that English gives to adverbs and adjectives, and to next to no noun.
_DESCRIBING = re.compile(
    r"[a-z]{3,}(?:(?:ous|ful|ing|ed|ical|ive|ate|nt|less|ish)ly|[ierlmdn]ous|ful|tastic)"
)
_VERB = re.compile(r"[a-z]{4,}(?:ed|ing)")
_ALBUMS = 2  # that must have an unlisted word, or it belongs to one occasion


@cache
def _visible_things() -> frozenset[str]:
    """What pictures are known to show: the words of the narrator's sights."""
    notes = " ".join(sight.phrase for sight in read_sights())
    return frozenset(with_inflections(set(lower_words(notes))))


class Wording:
    """What the lessons reveal about each word. All sets are in lower case."""

    def __init__(
        self, lessons: Sequence[Lesson], notes: Iterable[str] = (), witnesses: Sequence[Lesson] = ()
    ) -> None:
        """`witnesses` give no word, but may show that one is a name."""
        lower: Counter[str] = Counter()
        upper: Counter[str] = Counter()
        albums: dict[str, set[int]] = defaultdict(set)
        self._used: set[str] = set()
        first: set[str] = set()
        known: list[str] = []
        for lesson in [*lessons, *witnesses]:
            known += lesson.facts
            known += [name for shot in lesson.shots for name in (shot.place or "", *shot.people)]
            said = [lesson.hint, *(shot.caption or "" for shot in lesson.shots)]
            for text in [*lesson.lines, *said]:
                for sentence in re.split(f"[{STOPS}:]", text):
                    first.update(lower_words(sentence)[:1])
                    for word in split_words(sentence)[1:]:
                        (lower if word.islower() else upper)[word.lower()] += 1
        for lesson in lessons:
            for line in lesson.own_lines.values():
                self._used.update(lower_words(line))
                for word in split_words(line):
                    if word.islower() and lesson.cased:
                        albums[word].add(lesson.album)
        seen = with_inflections(lower_words(" ".join(notes)))
        listed = PLAIN | LIVELY | FRAMING
        names = set(lower_words(" ".join(known)))
        # A listed word in capitals may be a dog called Magic, or only be shouted now and then.
        names |= {word for word in upper if word not in listed or upper[word] > lower[word]}
        self.names = {w for w in names if w.split("'")[0] not in FUNCTION | PRONOUNS}
        self.names -= FRAMING - set(lower_words(" ".join(known)))
        # "Rose ran off." Its capital tells nothing, so it is not learned unless a photo shows it.
        doubtful = {w for w in first - lower.keys() if not (self.is_vague(w) or _VERB.fullmatch(w))}
        self.unlearned = self.names | (doubtful - seen)
        self._shared = {word for word in albums if len(albums[word]) >= _ALBUMS}
        self._things = _visible_things() | seen

    @property
    def ordinary(self) -> set[str]:
        """The user's words that are no name, and not one album's own. They may name things."""
        words = (self._used & (PLAIN | LIVELY | FUNCTION | PRONOUNS)) | self._shared
        return {word for word in words - self.names if not re.search(r"\d", word)}

    @property
    def harmless(self) -> set[str]:
        """Those among them that claim nothing, and so may be said about any photo."""
        describing = set(filter(_DESCRIBING.fullmatch, self.ordinary)) - self._things
        return (self.ordinary & (PLAIN | LIVELY)) | describing

    def is_vague(self, word: str) -> bool:
        """Whether it surely claims nothing."""
        return word not in self.names and word in PLAIN | LIVELY | FUNCTION | PRONOUNS | FRAMING

    def is_thing(self, word: str) -> bool:
        """Whether it tells what a picture shows."""
        return word in self._things and not self.is_vague(word)

    def may_frame(self, word: str) -> bool:
        """Whether it may be in a phrase that stands apart, in story after story."""
        facts = word in MUST_BE_GIVEN or word in TIMES or word in self._things
        return self.is_vague(word) or (word in self.ordinary and not facts)
