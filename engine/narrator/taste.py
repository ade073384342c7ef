"""The story critic's learned part: how a reader would rate a line.

The language model's states, as it writes a line, show more than its likelihood does: whether an
idiom went astray, or a line says nothing. A linear function of them is fitted to rated lines.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.narrator.sampling import Candidate

PLAIN_SIGNS = 3  # those that come before the states
# On the critics' scale: per unit of mean log probability, and per standard deviation of ratings.
_FLUENCY, _RATING = 8.0, 6.0


def signs(log_probability: float, states: Sequence[np.ndarray]) -> np.ndarray:
    """`states` are those from which each of the line's tokens was drawn."""
    plain = [log_probability / len(states), log_probability / 10, len(states) / 10]
    return np.concatenate([plain, states[-1], np.mean(states[1:] or states, axis=0)])


@dataclass(frozen=True)
class Taste:
    weights: np.ndarray | None = None  # of `signs`. With none, the likeliest line is the best

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Taste":
        """That in a checkpoint's settings, which need have none."""
        return cls(np.array(settings["taste"]) if "taste" in settings else None)

    def appeal(self, line: Candidate) -> float:
        if self.weights is None:
            return _FLUENCY * line.fluency
        return _RATING * float(self.weights @ signs(line.log_probability, line.states))
