"""How likely each sight is to be true of a photo, from their embeddings.

The nearest phrase alone is right about six times in ten, as the encoder likes rare and evocative
words. So a sight also needs the support of the phrases around it, and of the broader ones above it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import torch

from engine.encoder import Encoder
from engine.narrator.sights import VECTORS, Sight, prompts, read_sights

_VOTERS, _CANDIDATES, _WITH_PARENTS = 100, 12, 5  # counted from the nearest sight
_PER_COMMON, _PER_PLAIN, _PER_GIVEN_WORD = 0.7, 0.5, 1.5  # log prior
_LEAD_OF_PLURAL = 0.3  # hundredths of cosine

# A logistic regression: see `python -m tests.benchmarks.notes`.
WEIGHTS = {
    "bias": 0.25,
    "votes": 0.68,  # for it, or for anything narrower
    "weakest word": 0.35,  # the votes for any sight that has that word
    "fit": 0.36,
    "best fit": -0.25,
    "gap below": 0.35,  # between the nearest sight of all, and the nearest that it covers
    "common": 0.43,
    "plain": 0.16,
    "worth": -0.32,
    "topic": 0.6,  # its likeness to what photos of the topic show
}


@dataclass(frozen=True)
class Guess:
    sight: Sight
    vector: np.ndarray
    gap: float  # behind the nearest sight, in hundredths of cosine
    breadth: int  # how many sights it covers
    chance: float
    signs: dict[str, float]  # that it is worked out from


class Evidence:
    def __init__(self, encoder: Encoder) -> None:
        self._sights = sights = read_sights()
        self._looks = encoder.embed_prompts(prompts(), VECTORS)
        self._starts = np.cumsum([0, *(len(sight.looks) for sight in sights[:-1])])
        self._centre = self._looks.mean(0)
        self._place = {sight: i for i, sight in enumerate(sights)}
        self._breadth = Counter(broader for sight in sights for broader in sight.line)

    def guesses(
        self, photo: np.ndarray, topic: np.ndarray, given: Collection[str] = ()
    ) -> list[Guess]:
        """`topic` has the embeddings of its looks, and `given` the user's words in the singular."""
        # By torch, as NumPy's own threads would go on spinning beside the model's.
        each = 100 * (torch.from_numpy(self._looks) @ torch.tensor(photo).float()).numpy()
        expected = self._centred(topic)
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
            signs = {
                "bias": 1.0,
                "votes": np.log(0.01 + votes[sight]),
                "weakest word": np.log(0.01 + min((votes[w] for w in sight.words), default=1)),
                "fit": each[self._starts[place]],
                "best fit": best,
                "gap below": best - best_below[sight],
                "common": sight.common,
                "plain": sight.plain,
                "worth": sight.worth,
                "topic": max(expected @ self._centred(vector), default=0.0),
            }
            chance = 1 / (1 + np.exp(-sum(WEIGHTS[name] * x for name, x in signs.items())))
            return Guess(sight, vector, best - fits[place], self._breadth[sight], chance, signs)

        def miscounts(sight: Sight) -> bool:
            """Whether it says "dogs" where "a dog" fits as well."""
            if not (one := sight.parent) or one.words != sight.words:
                return False
            return fits[self._place[sight]] < fits[self._place[one]] + _LEAD_OF_PLURAL

        broader = (above for sight in nearest[:_WITH_PARENTS] for above in sight.line)
        candidates = dict.fromkeys([*nearest[:_CANDIDATES], *broader])
        return [guess(sight) for sight in candidates if not miscounts(sight)]

    def _centred(self, vectors: np.ndarray) -> np.ndarray:
        """Without what all phrases have in common."""
        rest = vectors - self._centre
        return rest / np.linalg.norm(rest, axis=-1, keepdims=True)
