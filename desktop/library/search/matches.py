"""The photos that match a date, a place or a word, each as a mask over photo ids."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property, lru_cache

import numpy as np

from desktop.library.search.query import PLAIN_LETTERS, When, words_of
from desktop.library.store import IDS, Store, ids
from desktop.library.values import to_seconds, to_time

_LIVE_LINES = """lines JOIN streams ON streams.id = stream_id
    WHERE position NOT NULL AND NOT dismissed"""
# From the ids of each kind of text in the index, other than a photo's own, to photos.
_SENTENCE = 1
_SOURCES = {
    _SENTENCE: f"photo_id AS found FROM {_LIVE_LINES} AND lines.id IN {IDS}",
    2: f"photo_id AS found FROM {_LIVE_LINES} AND streams.id IN {IDS}",
    3: f"id AS found FROM photos WHERE event_id IN {IDS}",
    4: f"id AS found FROM photos WHERE event_id IN (SELECT id FROM events WHERE trip_id IN {IDS})",
}
_KINDS = 8


class Matches:
    """For one search, within one snapshot of the library."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.size = 1 + (store.value("SELECT seq FROM sqlite_sequence WHERE name = 'photos'") or 0)

    def nothing(self) -> np.ndarray:
        return np.zeros(self.size, bool)

    def withheld(self) -> np.ndarray:
        return self._mask("id AS found FROM photos WHERE NOT shown")

    @cached_property
    def places(self) -> dict[str, list[tuple[str, str]]]:
        """The column and the value that each folded name of a town or country stands for."""
        known = defaultdict(list)
        for column in ("place", "country"):
            for name in self._store.column(
                f"SELECT DISTINCT {column} FROM photos WHERE {column} NOT NULL"
            ):
                known[_key(name)].append((column, name))
        return known

    def in_places(self, names: Sequence[str]) -> np.ndarray:
        """In any of the towns, and in any of the countries: "Paris, France" is one place."""
        masks: dict[tuple[str, ...], np.ndarray] = defaultdict(self.nothing)
        for name in names:
            kinds = tuple(sorted({column for column, _ in self.places[name]}))
            for column, value in self.places[name]:
                masks[kinds] |= self._mask(f"id AS found FROM photos WHERE {column} = ?", value)
        return np.logical_and.reduce(list(masks.values()))

    def on_dates(self, dates: Sequence[When]) -> np.ndarray:
        dated = "FROM photos WHERE state = 'present' AND moment"
        ends = [
            self._store.value(f"SELECT {end}(moment) {dated} NOT NULL") for end in ("min", "max")
        ]
        years = (
            range(to_time(ends[0]).year, to_time(ends[1]).year + 1) if ends[0] is not None else ()
        )
        mask = self.nothing()
        for span in {span for when in dates for span in _spans(when, years)}:
            mask |= self._mask(f"id AS found {dated} >= ? AND moment < ?", *map(to_seconds, span))
        return mask

    def with_phrase(
        self, words: Sequence[str], prefix: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """The photos whose own text or sentence has it, and those plus all under such a title."""
        phrase = " ".join(words)
        spellings = self._spellings(phrase)
        if phrase.isascii() or all(c < "\u0e00" or "\u1e00" <= c < "\u2000" for c in phrase):
            condition = "words MATCH ?"
            values = [" OR ".join(f'"{each}"{"*" if prefix else ""}' for each in spellings)]
        else:  # the index cannot split scripts that are written without spaces, nor see emoji
            condition, values = " OR ".join(["instr(text, ?)"] * len(spellings)), spellings
        rows = self._ids(f"rowid AS found FROM words WHERE {condition}", *values)
        keys, kinds = np.divmod(rows, _KINDS)
        direct, titled = self.nothing(), self.nothing()
        direct[keys[kinds == 0]] = True
        for kind, source in _SOURCES.items():
            if len(found := keys[kinds == kind]):
                (direct if kind == _SENTENCE else titled)[self._ids(source, ids(found))] = True
        return direct, direct | titled

    def newest(self, mask: np.ndarray, limit: int) -> list[int]:
        wanted = np.flatnonzero(mask)
        if len(wanted) > 20 * limit:  # many match, so walking back in time soon meets enough
            order = self._ids(
                "id AS found FROM photos WHERE state = 'present' ORDER BY moment DESC"
            )
            return order[mask[order]][:limit].tolist()
        sql = f"SELECT id FROM photos WHERE id IN {IDS} ORDER BY moment DESC, path LIMIT ?"
        return self._store.column(sql, ids(wanted), limit)

    def _spellings(self, phrase: str) -> list[str]:
        """The folded phrase, and the ways that the index may have it: "tromso", "tromsø".

        A letter is put back only where some text begins that way, so the spellings stay few.
        Stemming cannot hide such a beginning, since it takes off only plain letters.
        """
        beginnings = {"": 0}  # each ends in such a letter, and stands for this much of the phrase
        sql = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
        for at in range(len(phrase)):
            for letter, plain in PLAIN_LETTERS.items():
                if phrase.startswith(plain, at):
                    for start, end in list(beginnings.items()):
                        longer = start + phrase[end:at] + letter
                        if end <= at and self._store.value(sql, f'"{longer}"*'):
                            beginnings[longer] = at + len(plain)
        return [start + phrase[end:] for start, end in beginnings.items()]

    def _mask(self, selection: str, *parameters: object) -> np.ndarray:
        mask = self.nothing()
        mask[self._ids(selection, *parameters)] = True
        return mask

    def _ids(self, selection: str, *parameters: object) -> np.ndarray:
        # One JSON value crosses into Python several times faster than a row for each id.
        sql = f"SELECT json_group_array(found) FROM (SELECT {selection})"
        return np.array(json.loads(self._store.value(sql, *parameters)), np.int64)


@lru_cache(maxsize=20_000)
def _key(name: str) -> str:
    return " ".join(words_of(name))


def _spans(when: When, years: Sequence[int]) -> Iterator[tuple[datetime, datetime]]:
    for year in years if when.year is None else [when.year]:
        try:
            if when.month is None:
                yield datetime(year, 1, 1), datetime(year + 1, 1, 1)
            elif when.day is None:
                start = datetime(year, when.month, 1)
                yield start, (start + timedelta(days=31)).replace(day=1)
            else:
                start = datetime(year, when.month, when.day)
                yield start, start + timedelta(days=1)
        except ValueError:  # such as 29 February in that year
            continue
