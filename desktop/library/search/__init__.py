"""One search box for meaning, place, date and words.

Dates and places narrow the search. Within them, photos whose text has all the other words come
first, and then those that look like what was asked for.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from desktop.library.search.matches import Matches
from desktop.library.search.query import MAX_QUERY_LENGTH, Query, parse, words_of
from desktop.library.search.vectors import Vectors
from desktop.library.store import Store
from desktop.library.values import checked

# SigLIP 2 gives a cosine of 0.08 to 0.15 to a photo of what was asked for, and under 0.05 to every
# photo when none shows it. A result is above that floor, and within the margin of the best.
_MEANING_FLOOR = 0.05
_MEANING_MARGIN = 0.05
_MOST_RESULTS = 10**6


class Search:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._vectors: Vectors | None = None

    def needs_meaning(self, text: str) -> bool:
        return bool(_parse(text, Matches(self._store)).words)

    def find(
        self, text: str, vector: np.ndarray | None, fingerprint: str | None, limit: int
    ) -> list[int]:
        with self._store.reading():
            matches = Matches(self._store)
            query = _parse(text, matches)
            if not (query.words or query.dates or query.places):
                return []
            limit, meaning = min(limit, _MOST_RESULTS), None
            if vector is not None and fingerprint and query.words:
                if self._vectors is None or self._vectors.fingerprint != fingerprint:
                    self._vectors = Vectors(self._store, fingerprint)
                meaning = _Meaning(self._vectors, np.asarray(vector, np.float32), matches.size)
            found: list[int] = []
            left = ~matches.withheld()
            for tier, by_meaning in _tiers(text, query, matches, meaning is not None):
                tier = tier & left
                if meaning and by_meaning:
                    found += meaning.near(tier, limit - len(found))
                    continue
                if meaning:
                    found += meaning.best(tier, limit - len(found))
                    tier[found] = False
                if len(found) < limit and tier.any():
                    found += matches.newest(tier, limit - len(found))
                if len(found) >= limit:
                    break
                left[found] = False
            return found


def _parse(text: str, matches: Matches) -> Query:
    return parse(checked(text, "A search", MAX_QUERY_LENGTH), matches.places)


def _tiers(
    text: str, query: Query, matches: Matches, has_meaning: bool
) -> Iterator[tuple[np.ndarray, bool]]:
    """Masks of photos from the best kind of match down, and whether looks alone must decide."""
    everything = ~matches.nothing()
    dated = matches.on_dates(query.dates) if query.dates else everything
    scope = dated & matches.in_places(query.places) if query.places else dated

    def with_all(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        direct = titled = everything
        for word in words:
            one, other = matches.with_phrase([word])
            if not other.any() and not has_meaning and word == words[-1]:
                one, other = matches.with_phrase([word], prefix=True)  # it is still being typed
            direct, titled = direct & one, titled & other
            if not titled.any():
                break
        return direct, titled

    if query.words and len(phrase := words_of(text)) > 1:
        yield matches.with_phrase(phrase)[1], False
    for mask in with_all(query.words):
        yield scope & mask, False
    if query.places:
        yield dated & with_all(query.undated_words)[1], False
    if query.dates:
        yield with_all(query.all_words)[1], False
    if has_meaning:
        yield scope, True


class _Meaning:
    def __init__(self, vectors: Vectors, vector: np.ndarray, size: int) -> None:
        self._vectors, self._vector = vectors, vector
        self._rough = vectors.rough_scores(vector, size)
        self._top = -np.inf  # the best cosine of any result so far

    def best(self, mask: np.ndarray, limit: int) -> list[int]:
        return list(self._ranked(mask, limit))

    def near(self, mask: np.ndarray, limit: int) -> list[int]:
        ranked = self._ranked(mask, limit)
        least = max(_MEANING_FLOOR, self._top - _MEANING_MARGIN)
        return [key for key, score in ranked.items() if score >= least]

    def _ranked(self, mask: np.ndarray, limit: int) -> dict[int, float]:
        candidates = np.flatnonzero(mask & np.isfinite(self._rough))
        if len(candidates) > (enough := 2 * limit + 50):
            candidates = candidates[np.argpartition(self._rough[candidates], -enough)[-enough:]]
        scores = self._vectors.exact_scores(self._vector, candidates.tolist())
        self._top = max([self._top, *scores.values()])
        return {key: scores[key] for key in sorted(scores, key=lambda key: -scores[key])[:limit]}
