"""Constrained decoding: which tokens may come next, so that a line keeps to its vocabulary."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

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

    children: dict[int, "_Node"] = field(default_factory=dict)
    text: str = ""  # what has been spelled, if that is a whole entry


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
        self._encode = encode
        self._habits = habits = _TITLE if title else habits
        words = {capitalised(w) if w.startswith("i'") else w for w in vocabulary.risks}
        capitals = {capitalised(word) for word in words | vocabulary.names}
        later = (capitals | (words & FUNCTION)) if title else (words | vocabulary.names)
        self._later, first = self._trie(later), self._trie(capitals)
        self._after_mark, self._after_stop = _Node(self._later.children), _Node(first.children)
        self.start = Place(first if starts_sentence(after) else self._after_mark)
        self._stops = [encode(stop)[0] for stop in habits.stops]
        self._line_end = encode(LINE_END)[0]
        self._marks = {token for mark in (",", "'s") for token in encode(mark)[:1]}
        self._marks.update(tokens[0] for tokens in map(encode, habits.marks) if len(tokens) == 1)
        self._lines = {tuple(lower_words(text)) for text in others}
        self._used = set().union(*(phrases(list(line), REPEAT) for line in self._lines))

    def _trie(self, entries: Iterable[str]) -> _Node:
        root = _Node()
        for entry in sorted(entries):
            node = root
            for token in self._encode(f" {entry}"):
                node = node.children.setdefault(token, _Node())
            node.text = entry
        return root

    def allowed(self, place: Place) -> list[int]:
        """Empty at a dead end, where the only way on would repeat a phrase."""
        node = place.node
        tokens = list(node.children)
        words = (*place.words, *lower_words(node.text))
        if node is self._after_stop:
            tokens *= self._has_room(words, place.sentences)
            return tokens + [self._line_end] * self._is_whole(words)
        if not node.text or self._repeats(words):
            return tokens
        if len(words) < self._habits.longest:
            tokens += self._later.children.keys() - node.children.keys()
            tokens += self._marks - node.children.keys()
        may_stop = self._is_whole(words) or self._has_room(words, place.sentences + 1)
        if may_stop and words and words[-1] not in DANGLING:
            tokens += [stop for stop in self._stops if stop not in node.children]
        return tokens

    def advance(self, place: Place, token: int) -> Place | None:
        """The place after `token`, or None if it ends the line."""
        node = place.node
        if token in node.children:
            return replace(place, node=node.children[token])
        words = (*place.words, *lower_words(node.text))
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
