"""Reading all the rated candidates of a story in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from engine.narrator.taste import signs
from engine.nets.adapter import Adapter
from engine.nets.attention import attention
from engine.nets.smolvlm import SmolVLM
from training.narrator.examples import Example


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

    def centred(self, values: torch.Tensor) -> torch.Tensor:
        """How each candidate's value, or row, differs from the mean of those for its line."""
        rivals = (self.places[:, None] == self.places).to(values)
        return values - rivals / rivals.sum(1, keepdim=True) @ values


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


def read_signs(model: SmolVLM, adapter: Adapter, story: Branching) -> torch.Tensor:
    """[candidates, signs], as the critic would have them had the model written each."""
    decoder = model.decoder
    bias = torch.where(story.sees, 0, -torch.inf).to(decoder.dtype)[None]
    x, positions = decoder.embed(story.ids)[None], story.sees.sum(1) - 1
    states = decoder.run(x, positions, lambda _, q, k, v: attention(q, k, v, bias), adapter)[0]
    forks, fork_of = story.before.unique(return_inverse=True)
    each = decoder.logits(states[forks]).float().log_softmax(-1)[fork_of, story.targets]
    lengths = story.lengths.tolist()
    lines = zip(each.split(lengths), states[story.before].float().split(lengths), strict=True)
    return torch.stack([signs(logs.sum(), own) for logs, own in lines])
