"""Constrained decoding: which tokens may come next, so that a line keeps to its vocabulary."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from engine.narrator.brief import TITLE_END
from engine.narrator.lexicon import Vocabulary
from engine.narrator.words import DANGLING, FUNCTION, lower_words, phrases

Encode = Callable[[str], Sequence[int]]

REPEAT = 5  # no phrase of this many words comes twice in a story
_SENTENCE_WORDS = range(REPEAT, 26)  # so a whole sentence cannot come twice either
_TITLE_WORDS = range(1, 8)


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


class Grammar:
    """One sentence, or one title, made of a vocabulary's entries and a few marks."""

    def __init__(
        self, encode: Encode, vocabulary: Vocabulary, others: Iterable[str], *, title: bool = False
    ) -> None:
        """`others` are the story's other sentences, whose phrases must not come again."""
        self._encode = encode
        words = set(vocabulary.risks)
        capitals = {word[0].upper() + word[1:] for word in words | vocabulary.names}
        later = (capitals | (words & FUNCTION)) if title else (words | vocabulary.names)
        self._later = self._trie(later)
        self.start = Place(self._trie(capitals))
        self._lengths = _TITLE_WORDS if title else _SENTENCE_WORDS
        (self.end,) = encode(TITLE_END if title else ".")
        self._marks = {token for mark in (",", "'s") for token in encode(mark)[:1]}
        self._after_mark = _Node(self._later.children)
        self._used = set().union(*(phrases(lower_words(text), REPEAT) for text in others))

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
        if not node.text or self._repeats(words):
            return tokens
        may_end = len(words) in self._lengths and words[-1] not in DANGLING
        if len(words) < self._lengths[-1]:
            tokens += self._later.children.keys() - node.children.keys()
            tokens += self._marks - node.children.keys()
        return tokens + [self.end] * (may_end and self.end not in node.children)

    def advance(self, place: Place, token: int) -> Place | None:
        """The place after `token`, or None if it ends the line."""
        node = place.node
        if token in node.children:
            return Place(node.children[token], place.words)
        if token == self.end:
            return None
        after = self._after_mark if token in self._marks else self._later.children[token]
        return Place(after, (*place.words, *lower_words(node.text)))

    def _repeats(self, words: tuple[str, ...]) -> bool:
        own = phrases(list(words), REPEAT)
        return len(own) < len(words) - REPEAT + 1 or not own.isdisjoint(self._used)
