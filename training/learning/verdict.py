"""How a learned writer did on the stories that were set aside. Imports no model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.story import Telling, Voice

_LEAST_GAIN = 0.02  # in loss; a smaller one could not be read
_MOST_SLACK = 0.05  # in truth, however few and noisy the sentences are
_ONE_SIDED_95 = 1.645


@dataclass(frozen=True)
class Sample:
    """A story that was set aside, as each of the three tells it."""

    story_id: int
    yours: Telling
    before: Telling
    after: Telling


@dataclass(frozen=True)
class Verdict:
    taught: tuple[int, ...]  # the stories' ids
    samples: tuple[Sample, ...]
    voice: Voice  # that most of the user's stories are told in
    loss: tuple[float, float]  # before and after: the surprise at the user's words
    truth: tuple[float, float]  # likewise: the mean of `matches`
    slack: float  # the fall in truth that chance alone could bring

    @property
    def closer(self) -> bool:
        return self.loss[1] <= self.loss[0] - _LEAST_GAIN

    @property
    def true(self) -> bool:
        return self.truth[1] >= self.truth[0] - self.slack

    @property
    def better(self) -> bool:
        return self.closer and self.true


def matches(sentences: np.ndarray, own: Sequence[int], photos: np.ndarray) -> np.ndarray:
    """For each sentence, the share of the other photos that fit it worse than its own.

    Both are embeddings. A rank, unlike a cosine, does not fall when a sentence is only chatty.
    """
    fits = sentences @ photos.T
    beaten = (fits < fits[np.arange(len(own)), own][:, None]).sum(1)
    return beaten / max(len(photos) - 1, 1)


def slack(before: np.ndarray, after: np.ndarray) -> float:
    error = np.std(after - before, ddof=1) / np.sqrt(len(before))
    return min(_ONE_SIDED_95 * float(error), _MOST_SLACK)
