"""How likely each sight is to be true of a photo, from their embeddings.

The nearest phrase alone is right about six times in ten, as the encoder likes rare and evocative
words. So a sight also needs the support of the phrases around it, and of the broader ones above it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from engine.narrator.sights import EmbeddedSights, Sight, read_sights

_VOTERS, _RIVALS, _CANDIDATES, _WITH_PARENTS = 100, 30, 12, 5  # counted from the nearest sight
_COMMON_CANDIDATES = 24  # counted from the sight with the most votes of its own
_PER_COMMON, _PER_PLAIN, _PER_GIVEN_WORD = 0.7, 0.5, 1.5  # log prior
_LEAD_OF_PLURAL = 0.3  # hundredths of cosine

# Two logistic regressions, for being true and for being what the photo was taken for. See
# `python -m tests.benchmarks.notes`.
WEIGHTS = {
    "bias": (0.15, 0.27),
    "votes": (-0.09, 0.59),  # for it, or for anything narrower
    "weakest word": (0.65, 0.16),  # the votes for any sight that has that word
    "fit": (0.39, 0.61),
    "weakest fit": (0.1, 0.14),  # of it and the broader sights
    "best fit": (-0.07, -0.39),
    "rivals' fit": (-0.35, -0.38),
    "gap below": (0.07, 0.27),  # between the nearest sight of all, and the nearest that it covers
    "breadth": (-0.07, -0.4),  # log of how many sights it covers
    "words": (-0.22, -0.02),
    "common": (0.45, -0.04),
    "plain": (0.3, 0.31),
    "worth": (-0.27, 0.23),
    "topic": (0.2, 0.13),  # its likeness to what photos of the topic show
}
_WEIGHTS = np.array(list(WEIGHTS.values()))


class Guess(NamedTuple):
    sight: Sight
    vector: np.ndarray
    direction: np.ndarray  # the same, without what all phrases have in common
    chance: float  # that it is true
    point: float  # the chance that it is what the photo was taken for
    signs: np.ndarray  # that both are worked out from, in the order of `WEIGHTS`


@dataclass(frozen=True)
class Candidates:
    """The sights that one photo may show, with all that is known before its topic is."""

    sights: Sequence[Sight]
    vectors: np.ndarray
    directions: np.ndarray
    signs: np.ndarray  # all but the topic, which is the last

    def guesses(self, topic: np.ndarray) -> list[Guess]:
        """`topic` has the directions of its looks, if it has any."""
        likeness = (self.directions @ topic.T).max(1) if len(topic) else np.zeros(len(self.signs))
        signs = np.column_stack([self.signs, likeness])
        chances, points = (1 / (1 + np.exp(-signs @ _WEIGHTS))).T.tolist()
        return list(map(Guess, self.sights, self.vectors, self.directions, chances, points, signs))


class Evidence:
    def __init__(self, embedded: EmbeddedSights) -> None:
        self._sights = sights = read_sights()
        self._embedded = embedded
        self._starts = np.cumsum([0, *(len(sight.looks) for sight in sights[:-1])])
        self._place = {sight: i for i, sight in enumerate(sights)}
        self._breadth = Counter(broader for sight in sights for broader in sight.line)

    def candidates(self, photos: np.ndarray, given: Sequence[Collection[str]]) -> list[Candidates]:
        """For each photo. `given` has the user's words about each, in the singular."""
        return list(map(self._candidates, 100 * self._embedded.fits(photos), given))

    def _candidates(self, each: np.ndarray, given: Collection[str]) -> Candidates:
        """`each` is the photo's fit to every look."""
        fits = np.maximum.reduceat(each, self._starts)
        order = np.argpartition(-fits, _VOTERS)[:_VOTERS]
        order = order[np.argsort(-fits[order])]
        nearest, best = [self._sights[i] for i in order.tolist()], fits.item(order[0])
        priors = [
            _PER_COMMON * sight.common
            + _PER_PLAIN * sight.plain
            + _PER_GIVEN_WORD * (not sight.words.isdisjoint(given))
            for sight in nearest
        ]
        shares, rivals = np.exp(fits[order] - best + priors), fits[order[:_RIVALS]].mean()
        votes: dict[Sight | str, float] = defaultdict(float)
        best_below: dict[Sight, float] = {}
        ballots = nearest, (shares / shares.sum()).tolist(), fits[order].tolist()
        for sight, share, own_fit in zip(*ballots, strict=True):
            for broader in sight.line:
                votes[broader] += share
                best_below.setdefault(broader, own_fit)
            for word in sight.implied:
                votes[word] += share

        def fit(sight: Sight) -> float:
            return fits.item(self._place[sight])

        def signs(sight: Sight, row: int) -> list[float]:
            named = {
                "bias": 1.0,
                "votes": log(0.01 + votes[sight]),
                "weakest word": log(0.01 + min([votes[word] for word in sight.words], default=1)),
                "fit": each.item(row),
                "weakest fit": min(map(fit, sight.line)),
                "best fit": best,
                "rivals' fit": rivals,
                "gap below": best - best_below[sight],
                "breadth": log(self._breadth[sight]),
                "words": len(sight.words),
                "common": sight.common,
                "plain": sight.plain,
                "worth": sight.worth,
            }
            return [named[name] for name in WEIGHTS if name != "topic"]

        def miscounts(sight: Sight) -> bool:
            """Whether it says "dogs" where "a dog" fits as well."""
            if not (one := sight.parent) or one.words != sight.words:
                return False
            return fit(sight) < fit(one) + _LEAD_OF_PLURAL

        above = (broader for sight in nearest[:_WITH_PARENTS] for broader in sight.line)
        common = (nearest[i] for i in np.argsort(-shares)[:_COMMON_CANDIDATES])
        listed = dict.fromkeys([*nearest[:_CANDIDATES], *above, *common])
        sights = [sight for sight in listed if not miscounts(sight)]
        rows = self._starts[[self._place[sight] for sight in sights]].tolist()
        vectors, found = self._embedded.looks[rows], np.array(list(map(signs, sights, rows)))
        return Candidates(sights, vectors, self._embedded.directions(vectors), found)
