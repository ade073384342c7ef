"""Taking a search apart into dates, places and the words that are left."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass

MAX_QUERY_LENGTH = 1000

# Letters that the index keeps as they are, and how each is typed on a keyboard without it.
PLAIN_LETTERS = {
    **{"ø": "o", "ǿ": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ŧ": "t", "ı": "i"},
    **{"ß": "ss", "æ": "ae", "ǽ": "ae", "ǣ": "ae", "œ": "oe", "þ": "th"},
}
_TO_PLAIN = str.maketrans(PLAIN_LETTERS)

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_SHORT_MONTHS = {name[:3]: number for number, name in enumerate(_MONTHS, 1)} | {"sept": 9}
_FILLERS = frozenset(
    re.findall(
        r"\w+", "a an and at by for from in of on our my photo photos pictures s the to with"
    )
)

_MONTH = rf"(?P<month>{'|'.join([*_MONTHS, *_SHORT_MONTHS])})"
_YEAR = r"(?:18|19|20)\d\d"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_THEN_YEAR = rf"(?:,? (?P<year>{_YEAR}))?"
# Tried in this order. "May" and "March" are months only where they can be nothing else.
_DATES = [
    re.compile(rf"\b{pattern}\b")
    for pattern in (
        rf"(?P<year>{_YEAR}) ?(?:-|–|to) ?(?P<until>{_YEAR})",
        rf"(?P<year>{_YEAR})[-/.](?P<month>[01]?\d)(?:[-/.]{_DAY})?",
        rf"(?P<day>[0-3]?\d)[-/.](?P<either>[0-3]?\d)[-/.](?P<year>{_YEAR})",
        rf"{_DAY} (?:of )?{_MONTH}{_THEN_YEAR}",
        rf"{_MONTH} {_DAY}{_THEN_YEAR}",
        rf"{_MONTH},? (?:of )?(?P<year>{_YEAR})",
        rf"(?:^|in )(?P<month>{'|'.join(_MONTHS)})$",
        rf"(?!may|march)(?P<month>{'|'.join(_MONTHS)})",
        rf"(?P<year>{_YEAR})",
    )
]


@dataclass(frozen=True)
class When:
    """What is None can be anything."""

    year: int | None
    month: int | None
    day: int | None


@dataclass(frozen=True)
class Query:
    dates: tuple[When, ...]  # any of them
    places: tuple[str, ...]  # folded names, any of them
    words: tuple[str, ...]  # the rest, without fillers
    undated_words: tuple[str, ...]  # those and the places', since a story may name a place
    all_words: tuple[str, ...]  # those and the dates', since June may be a person


def fold(text: str) -> str:
    """Lower case, with plain Latin letters, and with single spaces."""
    letters = unicodedata.normalize("NFKD", text.lower()).translate(_TO_PLAIN)
    plain = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", letters)
    return " ".join(unicodedata.normalize("NFC", plain).split())


def words_of(text: str) -> list[str]:
    # Marks belong to their letters in Indic scripts, and an emoji is a word.
    kept = (c if unicodedata.category(c)[0] in "LMN" or _is_emoji(c) else " " for c in fold(text))
    return "".join(kept).split()


def _is_emoji(character: str) -> bool:
    return unicodedata.category(character) == "So"


def parse(text: str, known_places: Collection[str]) -> Query:
    """`known_places` are names as `words_of` gives them, joined by spaces."""
    rest, dates = fold(text), list[When]()
    for pattern in _DATES:
        for match in pattern.finditer(rest):
            dates += _read_date(match.groupdict())
        rest = pattern.sub(" | ", rest)
    words, places, left, start = words_of(rest), [], [], 0
    while start < len(words):
        for end in range(min(len(words), start + 6), start, -1):
            if (name := " ".join(words[start:end])) in known_places and name not in _FILLERS:
                places.append(name)
                break
        else:
            left.append(words[start])
        start = end
    everything = words_of(text)
    return Query(
        dates=tuple(dates),
        places=tuple(places),
        words=_telling(left) or (() if dates or places else tuple(everything)),
        undated_words=_telling(words),
        all_words=_telling(everything),
    )


def _telling(words: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for word in words if word not in _FILLERS))


def _read_date(parts: dict[str, str | None]) -> Iterator[When]:
    year, until, day, either = (
        int(text) if (text := parts.get(name)) else None
        for name in ("year", "until", "day", "either")
    )
    if year and until:
        yield from (When(y, None, None) for y in range(min(year, until), max(year, until) + 1))
    elif either is not None:  # 03/04/2024 is read both ways
        yield from (When(year, either, day), When(year, day, either))
    elif month := parts.get("month"):
        yield When(year, int(month) if month.isdigit() else _SHORT_MONTHS[month[:3]], day)
    else:
        yield When(year, None, None)
