"""Splitting text into words, and the classes of words in `resources/prompts/words.toml`."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import lru_cache

import resources

# Combining marks and Indic vowel signs belong to their word, though \w leaves them out.
_LETTERS = r"[\w\u0300-\u036f\u0900-\u0dff]+"
_WORD = re.compile(rf"{_LETTERS}(?:(?:-|['’](?!s\b)){_LETTERS})*")
_POSSESSIVE = re.compile(r"['’]s\b")


def split_words(text: str) -> list[str]:
    """The words as written, without a possessive ending."""
    return _WORD.findall(_POSSESSIVE.sub("", text))


def lower_words(text: str) -> list[str]:
    return split_words(text.lower())


def phrases(words: list[str], length: int) -> set[tuple[str, ...]]:
    return {tuple(words[i : i + length]) for i in range(len(words) - length + 1)}


def singular(word: str) -> str:
    """Roughly: good for comparing words, not for writing them."""
    return word.removesuffix("s") if len(word) > 3 else word


def with_inflections(words: Iterable[str]) -> set[str]:
    """Also each word's likely singular and plural, and the past of an -ing or -s verb.

    Many results are not English. They only ever permit a word, and no model asks for those.
    """
    forms = set()
    for word in words:
        forms |= {word, f"{word}s"}
        if word.endswith("s") and len(word) > 3:
            forms |= {word[:-1], word[:-1].removesuffix("e") + "ed"}
        if word.endswith("ing") and len(word) > 5:
            forms.add(f"{word[:-3]}ed")
    return forms


_CLASSES = tomllib.loads((resources.ROOT / "prompts" / "words.toml").read_text("utf-8"))


def _plural_too(*names: str) -> frozenset[str]:
    return frozenset(w + end for name in names for w in _CLASSES[name].split() for end in ("", "s"))


FUNCTION = frozenset(_CLASSES["function"].split())
DANGLING = frozenset(_CLASSES["dangling"].split())
MUST_BE_GIVEN = _plural_too("kinship", "numbers", "dates")
_TITLES = MUST_BE_GIVEN | {"baby", "dr", "great", "little", "miss", "mr", "mrs", "ms", "the"}
TIMES = _plural_too("times")
READING = _plural_too("reading")
_SAD, _SURELY_SAD = _plural_too("sad", "surely_sad"), _plural_too("surely_sad")
GRIM = _SAD | _plural_too("grim")
PARTING, DEATH = _plural_too("parting"), _plural_too("death")
CHEERFUL, SORROW = _plural_too("cheerful"), _plural_too("sorrow")
OCCASIONS = _plural_too("occasions")
STORAGE = _plural_too("storage")
VOICE_WORDS = {voice: frozenset(words.split()) for voice, words in _CLASSES["voices"].items()}
GENDERS = [
    (frozenset(words.split()), frozenset(people.split()))
    for words, people in _CLASSES["genders"].items()
]
PRONOUNS = frozenset().union(*VOICE_WORDS.values())


@lru_cache(maxsize=4096)  # the critics ask about the same notes and lines again and again
def content_words(text: str) -> frozenset[str]:
    return frozenset(lower_words(text)) - FUNCTION - PRONOUNS


def has_sad_word(text: str, surely: bool = False) -> bool:
    words = lower_words(text)
    spaced = f" {' '.join(words)} "
    sad = _SURELY_SAD if surely else _SAD
    sayings = _CLASSES["surely_sad_phrases"] + ([] if surely else _CLASSES["sad_phrases"])
    return not sad.isdisjoint(words) or any(f" {x} " in spaced for x in sayings)


def first_names(people: Sequence[str]) -> list[str]:
    """The whole name if two would be alike, or if it begins with a title, as "Aunt Nina" does."""
    firsts = [person.partition(" ")[0] for person in people]
    clear = {x for x in firsts if split_words(x) == [x] and firsts.count(x) == 1}
    return [
        first if first in clear and first.lower() not in _TITLES else person
        for first, person in zip(firsts, people, strict=True)
    ]
