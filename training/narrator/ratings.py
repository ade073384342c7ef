"""Fitting the story critic's taste to rated candidates for a story's lines."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F

from engine.narrator.taste import PLAIN_SIGNS, signs
from engine.nets.adapter import Adapter
from engine.nets.attention import attention
from engine.nets.smolvlm import SmolVLM
from training.loop import OnProgress
from training.narrator.examples import Example

_RIDGE, _TINY = 3.0, 1e-6
_STATE_SCALE = 0.018  # of each state's spread: there are many, so each must count for little


@dataclass(frozen=True)
class Branching:
    """A story, followed by candidates that each see it only up to their own place."""

    ids: torch.Tensor  # [tokens]
    positions: torch.Tensor  # [tokens]
    sees: torch.Tensor  # [tokens, tokens]
    before: torch.Tensor  # for each of the candidates' tokens, the one that predicts it
    owners: torch.Tensor  # and whose it is
    ratings: torch.Tensor  # [candidates]
    places: torch.Tensor  # [candidates]


def branch(model: SmolVLM, example: Example) -> Branching:
    ids, forks = model.start + model.encode(example.brief.heading()), []
    for place, sentence in enumerate(example.sentences):
        ids += model.encode(example.brief.cue(place))
        forks.append(len(ids))
        ids += model.encode(f" {sentence}")
    del ids[forks[-1] :]
    positions, spans = list(range(len(ids))), []
    before: list[int] = []
    owners: list[int] = []
    rated = [(i, *pair) for i, some in enumerate(example.candidates) for pair in some.items()]
    for owner, (place, text, _) in enumerate(rated):
        tokens, fork, start = model.encode(f" {text}"), forks[place], len(ids)
        ids += tokens
        positions += range(fork, fork + len(tokens))
        before += [fork - 1, *range(start, len(ids) - 1)]
        owners += [owner] * len(tokens)
        spans.append((fork, start, len(ids)))
    sees = torch.ones(len(ids), len(ids), dtype=torch.bool).tril()
    for fork, start, end in spans:
        sees[start:end, fork:start] = False
    places, _, ratings = zip(*rated, strict=True)
    parts = ids, positions, sees, before, owners, ratings, places
    return Branching(*(torch.as_tensor(part, device=model.decoder.device) for part in parts))


@torch.no_grad()
def read_signs(model: SmolVLM, adapter: Adapter, story: Branching) -> np.ndarray:
    """[candidates, signs], as the critic would have them had the model written each."""
    decoder = model.decoder
    bias = torch.where(story.sees, 0, -torch.inf).to(decoder.dtype)[None]
    x = decoder.embed(story.ids)[None]
    states = decoder.run(x, story.positions, lambda _, q, k, v: attention(q, k, v, bias), adapter)
    states, targets = states[0, story.before], story.ids[-len(story.before) :]
    each = -F.cross_entropy(decoder.logits(states).float(), targets, reduction="none")
    lengths = story.owners.bincount().tolist()
    lines = zip(each.split(lengths), states.float().cpu().split(lengths), strict=True)
    return np.stack([signs(float(logs.sum()), list(own.numpy())) for logs, own in lines])


def fit_taste(
    model: SmolVLM, adapter: Adapter, rated: Sequence[Example], on_progress: OnProgress
) -> list[float]:
    """Ridge regression on how each candidate differs from the others for its line."""
    rows = []
    for done, example in enumerate(rated):
        on_progress("Teaching the critic", done, len(rated))
        story = branch(model, example)
        table = np.column_stack([read_signs(model, adapter, story), story.ratings.cpu()])
        places = story.places.cpu().numpy()
        rows += [(own := table[places == place]) - own.mean(0) for place in np.unique(places)]
    table = np.vstack(rows)
    spreads = table.std(0) + _TINY
    scales = _STATE_SCALE / spreads[:-1]
    scales[:PLAIN_SIGNS] = 1
    x, y = table[:, :-1] * scales, table[:, -1] / spreads[-1]
    weights = np.linalg.solve(x.T @ x + _RIDGE * np.eye(len(scales)), x.T @ y) * scales
    return [float(f"{weight:.4g}") for weight in weights]
