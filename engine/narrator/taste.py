"""The story critic's learned part: how a reader would rate a line.

The language model's states, as it writes a line, show more than its likelihood does: whether an
idiom went astray, or a line says nothing. A linear function of them is fitted to rated lines.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from engine.narrator.sampling import Candidate

PLAIN_SIGNS = 3  # those that come before the states
# On the critics' scale: per unit of mean log probability, and per standard deviation of ratings.
_FLUENCY, _RATING = 8.0, 6.0


def signs(log_probability: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
    """`states` [tokens, width] are those from which each of the line's tokens was drawn."""
    length = torch.full_like(log_probability, len(states))
    plain = torch.stack([log_probability / length, log_probability / 10, length / 10])
    return torch.cat([plain, states[-1], (states[1:] if len(states) > 1 else states).mean(0)])


def log_probability_in(found: torch.Tensor) -> torch.Tensor:
    """Of each line, from its row of `signs`."""
    return 10 * found[:, 1]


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
        found = signs(torch.tensor(line.log_probability), torch.from_numpy(np.stack(line.states)))
        return _RATING * float(self.weights @ found.numpy())
