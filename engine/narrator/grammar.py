"""Constrained decoding: which tokens may come next, so that a line keeps to its vocabulary."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from engine.habits import USUAL, Habits, capitalised, starts_sentence
from engine.narrator.brief import TITLE_END
from engine.narrator.lexicon import Vocabulary
from engine.narrator.words import DANGLING, FUNCTION, lower_words, phrases

Encode = Callable[[str], Sequence[int]]

REPEAT = 5  # no phrase of this many words comes twice in a story
LINE_END = "\n"  # where a line may hold several sentences, so that a full stop need not end it
_TITLE = Habits(shortest=1, longest=7, stops=TITLE_END)


@dataclass
class _Node:
    """A trie of token ids."""

    children: dict[int, "_Node"]
    whole: bool = False  # an entry has been spelled
    words: tuple[str, ...] = ()  # in it, in lower case; a name may have none

    @cached_property
    def tokens(self) -> np.ndarray:
        return np.sort(np.fromiter(self.children, int))


def _grown(trie: _Node, encode: Encode, entries: Iterable[str]) -> _Node:
    """A trie with these entries too, which shares with the old one all that they leave alone."""
    root = _Node(dict(trie.children))
    for entry in sorted(entries):
        node = root
        for token in encode(f" {entry}"):
            old = node.children.get(token)
            new = _Node(dict(old.children), old.whole, old.words) if old else _Node({})
            node.children[token] = node = new
        node.whole, node.words = True, tuple(lower_words(entry))
    return root


def _spellings(words: Iterable[str], title: bool) -> tuple[set[str], set[str]]:
    """As the first word of a line, and as a later one."""
    words = {capitalised(word) if word.startswith("i'") else word for word in words}
    capitals = set(map(capitalised, words))
    return capitals, capitals | (words & FUNCTION) if title else words


# Weak, since `encode` holds its whole model.
_TRIES = WeakKeyDictionary[Encode, dict[tuple[frozenset[str], bool], list[_Node]]]()


def _common_tries(encode: Encode, words: frozenset[str], title: bool) -> list[_Node]:
    known = _TRIES.setdefault(encode, {})
    if (words, title) not in known:
        known[words, title] = [_grown(_Node({}), encode, some) for some in _spellings(words, title)]
    return known[words, title]


@dataclass(frozen=True)
class Place:
    """How far a line has come."""

    node: _Node
    words: tuple[str, ...] = ()  # lower case, before the entry that `node` is spelling
    sentences: int = 0  # that have ended


class Grammar:
    """One photo's line, or one title, made of a vocabulary's entries and a few marks."""

    def __init__(
        self,
        encode: Encode,
        vocabulary: Vocabulary,
        others: Iterable[str],
        *,
        title: bool = False,
        habits: Habits = USUAL,
        after: str = "",
    ) -> None:
        """`others` are the story's other lines, whose phrases must not come again.

        `after` is a fixed phrase that the line goes on from.
        """
        self._habits = habits = _TITLE if title else habits
        own = (vocabulary.risks.keys() - vocabulary.common) | vocabulary.names
        tries = zip(
            _common_tries(encode, vocabulary.common, title), _spellings(own, title), strict=True
        )
        first, self._later = (_grown(trie, encode, entries) for trie, entries in tries)
        self._after_mark, self._after_stop = _Node(self._later.children), _Node(first.children)
        self.start = Place(first if starts_sentence(after) else self._after_mark)
        self._stops = [encode(stop)[0] for stop in habits.stops]
        self._line_end = encode(LINE_END)[0]
        self._marks = {token for mark in (",", "'s") for token in encode(mark)[:1]}
        self._marks.update(tokens[0] for tokens in map(encode, habits.marks) if len(tokens) == 1)
        marks = [mark for mark in self._marks if mark not in self._later.children]
        self._onward = np.sort(np.append(self._later.tokens, np.array(marks, int)))
        self._lines = {tuple(lower_words(text)) for text in others}
        self._used = set().union(*(phrases(list(line), REPEAT) for line in self._lines))

    def allowed(self, place: Place) -> np.ndarray:
        """Empty at a dead end, where the only way on would repeat a phrase."""
        node = place.node
        words = place.words + node.words
        if node is self._after_stop:
            going_on = node.tokens[: None if self._has_room(words, place.sentences) else 0]
            return np.append(going_on, self._line_end) if self._is_whole(words) else going_on
        if not node.whole or self._repeats(words):
            return node.tokens
        parts = [node.tokens]
        if len(words) < self._habits.longest:
            parts.append(self._onward)
        may_stop = self._is_whole(words) or self._has_room(words, place.sentences + 1)
        if may_stop and words and words[-1] not in DANGLING:
            parts.append(np.array(self._stops))
        return np.concatenate(parts)

    def advance(self, place: Place, token: int) -> Place | None:
        """The place after `token`, or None if it ends the line."""
        node = place.node
        if token in node.children:
            return Place(node.children[token], place.words, place.sentences)
        words = place.words + node.words
        if token == self._line_end or (token in self._stops and self._habits.sentences == 1):
            return None
        if token in self._stops:
            return Place(self._after_stop, words, place.sentences + 1)
        after = self._after_mark if token in self._marks else self._later.children[token]
        return Place(after, words, place.sentences)

    def _is_whole(self, words: tuple[str, ...]) -> bool:
        habits = self._habits
        return habits.shortest <= len(words) <= habits.longest and words not in self._lines

    def _has_room(self, words: tuple[str, ...], ended: int) -> bool:
        """For one more sentence."""
        return ended < self._habits.sentences and len(words) < self._habits.longest

    def _repeats(self, words: tuple[str, ...]) -> bool:
        own = phrases(list(words), REPEAT)
        return len(own) < len(words) - REPEAT + 1 or not own.isdisjoint(self._used)
