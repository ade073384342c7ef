"""How likely each sight is to be true of a photo, from their embeddings.

The nearest phrase alone is right about six times in ten, as the encoder likes rare and evocative
words. So a sight also needs the support of the phrases around it, and of the broader ones above it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import torch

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


@dataclass(frozen=True)
class Guess:
    sight: Sight
    vector: np.ndarray
    direction: np.ndarray  # the same, without what all phrases have in common
    chance: float  # that it is true
    point: float  # the chance that it is what the photo was taken for
    signs: dict[str, float]  # that both are worked out from


class Evidence:
    def __init__(self, embedded: EmbeddedSights) -> None:
        self._sights = sights = read_sights()
        self._looks, self._directions = embedded.looks, embedded.directions
        self._starts = np.cumsum([0, *(len(sight.looks) for sight in sights[:-1])])
        self._place = {sight: i for i, sight in enumerate(sights)}
        self._breadth = Counter(broader for sight in sights for broader in sight.line)

    def guesses(
        self, photo: np.ndarray, topic: np.ndarray, given: Collection[str] = ()
    ) -> list[Guess]:
        """`topic` has the embeddings of its looks, and `given` the user's words in the singular."""
        # By torch, as NumPy's own threads would go on spinning beside the model's.
        each = 100 * (torch.from_numpy(self._looks) @ torch.tensor(photo).float()).numpy()
        expected = self._directions(topic)
        fits = np.maximum.reduceat(each, self._starts)
        order = np.argsort(-fits)[:_VOTERS]
        nearest, best = [self._sights[i] for i in order], fits[order[0]]
        priors = [
            _PER_COMMON * sight.common
            + _PER_PLAIN * sight.plain
            + _PER_GIVEN_WORD * (not sight.words.isdisjoint(given))
            for sight in nearest
        ]
        shares = np.exp(fits[order] - best + priors)
        votes: dict[Sight | str, float] = defaultdict(float)
        best_below: dict[Sight, float] = {}
        for sight, share, fit in zip(nearest, shares / shares.sum(), fits[order], strict=True):
            for key in (*sight.line, *sight.implied):
                votes[key] += share
            for broader in sight.line:
                best_below.setdefault(broader, fit)

        def guess(sight: Sight) -> Guess:
            place = self._place[sight]
            vector = self._looks[self._starts[place]]
            direction = self._directions(vector)
            signs = {
                "bias": 1.0,
                "votes": np.log(0.01 + votes[sight]),
                "weakest word": np.log(0.01 + min((votes[w] for w in sight.words), default=1)),
                "fit": each[self._starts[place]],
                "weakest fit": min(fits[self._place[broader]] for broader in sight.line),
                "best fit": best,
                "rivals' fit": fits[order[:_RIVALS]].mean(),
                "gap below": best - best_below[sight],
                "breadth": np.log(self._breadth[sight]),
                "words": len(sight.words),
                "common": sight.common,
                "plain": sight.plain,
                "worth": sight.worth,
                "topic": max(expected @ direction, default=0.0),
            }
            odds = np.dot(list(signs.values()), [WEIGHTS[name] for name in signs])
            chance, point = 1 / (1 + np.exp(-odds))
            return Guess(sight, vector, direction, chance, point, signs)

        def miscounts(sight: Sight) -> bool:
            """Whether it says "dogs" where "a dog" fits as well."""
            if not (one := sight.parent) or one.words != sight.words:
                return False
            return fits[self._place[sight]] < fits[self._place[one]] + _LEAD_OF_PLURAL

        broader = (above for sight in nearest[:_WITH_PARENTS] for above in sight.line)
        common = (nearest[i] for i in np.argsort(-shares)[:_COMMON_CANDIDATES])
        candidates = dict.fromkeys([*nearest[:_CANDIDATES], *broader, *common])
        return [guess(sight) for sight in candidates if not miscounts(sight)]
