"""Fitting the story critic's taste to rated candidates for a story's lines."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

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
    """A story and its candidates as a tree of tokens, so that a shared beginning is read once."""

    ids: torch.Tensor  # [tokens]
    sees: torch.Tensor  # [tokens, tokens]: itself and its ancestors
    targets: torch.Tensor  # the candidates' tokens, end to end
    before: torch.Tensor  # for each of those, the token of the tree that predicts it
    lengths: torch.Tensor  # [candidates]
    ratings: torch.Tensor  # [candidates]
    places: torch.Tensor  # [candidates]


def branch(model: SmolVLM, example: Example) -> Branching:
    tree: dict[tuple[int, int], int] = {}  # (parent, token) -> place in the sequence

    def grow(node: int, tokens: Sequence[int]) -> list[int]:
        path = [node]
        for token in tokens:
            path.append(tree.setdefault((path[-1], token), len(tree)))
        return path

    node, unread = -1, model.start + model.encode(example.brief.heading())
    targets, before, rated = [], [], []
    for place, sentence in enumerate(example.sentences):
        node = grow(node, unread + model.encode(example.brief.cue(place)))[-1]
        unread = model.encode(f" {sentence}")
        for text, rating in example.candidates[place].items():
            targets += (tokens := model.encode(f" {text}"))
            before += grow(node, tokens[:-1])
            rated.append((len(tokens), rating, place))
    sees = np.eye(len(tree), dtype=bool)
    for (parent, _), node in list(tree.items())[1:]:
        sees[node] |= sees[parent]
    parts = [token for _, token in tree], sees, targets, before, *zip(*rated, strict=True)
    return Branching(*(torch.as_tensor(part, device=model.decoder.device) for part in parts))


@torch.no_grad()
def read_signs(model: SmolVLM, adapter: Adapter, story: Branching) -> np.ndarray:
    """[candidates, signs], as the critic would have them had the model written each."""
    decoder = model.decoder
    bias = torch.where(story.sees, 0, -torch.inf).to(decoder.dtype)[None]
    x, positions = decoder.embed(story.ids)[None], story.sees.sum(1) - 1
    states = decoder.run(x, positions, lambda _, q, k, v: attention(q, k, v, bias), adapter)[0]
    forks, fork_of = story.before.unique(return_inverse=True)
    each = decoder.logits(states[forks]).float().log_softmax(-1)[fork_of, story.targets]
    lengths = story.lengths.tolist()
    lines = zip(each.split(lengths), states[story.before].float().cpu().split(lengths), strict=True)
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
