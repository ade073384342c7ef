"""Learning from rated candidates: which line the critic should choose, and the agent should draw.

The critic is a linear function of the adapter's states. It is fitted first and then held still,
while the adapter learns both to show it more, and to favour the lines that are rated higher.
"""

from collections.abc import Sequence

import torch

from engine.narrator.taste import PLAIN_SIGNS, log_probability_in
from engine.nets.adapter import Adapter
from engine.nets.smolvlm import SmolVLM
from training.loop import OnProgress
from training.narrator.branching import branch, read_signs
from training.narrator.examples import Example

_RIDGE, _TINY = 3.0, 1e-6
_STATE_SCALE = 0.018  # of each state's spread: there are many, so each must count for little
_NATS_PER_RATING = 2.5  # by which a standard deviation of ratings should move a line's likelihood
_DRIFT = 0.05  # all lines may lose likelihood to ones that nobody has rated


class Preferences:
    def __init__(
        self, model: SmolVLM, adapter: Adapter, rated: Sequence[Example], on_progress: OnProgress
    ) -> None:
        """Reads every story with the adapter as it is before it learns from them."""
        self._model, self._adapter, self._rated = model, adapter, rated
        self._likelihoods, rows = [], []
        for done, example in enumerate(rated):
            on_progress("Teaching the critic", done, len(rated))
            story = branch(model, example)
            with torch.no_grad():
                found = read_signs(model, adapter, story)
            self._likelihoods.append(log_probability_in(found))
            rows.append(story.centred(torch.column_stack([found, story.ratings])).cpu())
        table = torch.cat(rows)
        self._spread = float(table[:, -1].std(correction=0)) + _TINY
        self.taste = _ridge(table[:, :-1], table[:, -1] / self._spread).to(model.decoder.device)

    def losses(self, index: int) -> dict[str, torch.Tensor]:
        story = branch(self._model, self._rated[index])
        found = read_signs(self._model, self._adapter, story)
        wanted = story.centred(story.ratings) / self._spread
        moved = (log_probability_in(found) - self._likelihoods[index]) / _NATS_PER_RATING
        return {
            "critic": (story.centred(found @ self.taste) - wanted).square().mean(),
            "agent": (story.centred(moved) - wanted).square().mean(),
            "drift": _DRIFT * (moved - story.centred(moved)).square().mean(),
        }


def _ridge(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    scales = _STATE_SCALE / (x.std(0, correction=0) + _TINY)
    scales[:PLAIN_SIGNS] = 1
    x = (x * scales).double()
    weights = torch.linalg.solve(x.T @ x + _RIDGE * torch.eye(len(scales)), x.T @ y.double())
    return weights.float() * scales
