"""Direct preference optimisation, on rated candidates for a story's lines."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F

from engine.nets.adapter import Adapter
from engine.nets.attention import attention
from engine.nets.smolvlm import SmolVLM
from training.narrator.examples import Example

_BETA = 0.3
_KEEPING = 0.3  # weighs plain likelihood of the best candidates, which the pairs alone would lower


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


def likelihoods(model: SmolVLM, adapter: Adapter, story: Branching) -> torch.Tensor:
    """Each candidate's log probability."""
    decoder = model.decoder
    bias = torch.where(story.sees, 0, -torch.inf).to(decoder.dtype)[None]
    x = decoder.embed(story.ids)[None]
    states = decoder.run(x, story.positions, lambda _, q, k, v: attention(q, k, v, bias), adapter)
    logits, targets = decoder.logits(states[0, story.before]), story.ids[-len(story.before) :]
    each = -F.cross_entropy(logits.float(), targets, reduction="none")
    return each.new_zeros(len(story.ratings)).index_add(0, story.owners, each)


def preference_loss(
    model: SmolVLM, adapter: Adapter, reference: Adapter, story: Branching
) -> torch.Tensor:
    """Each pair of candidates for one line counts by how far apart they are rated."""
    with torch.no_grad():
        was = likelihoods(model, reference, story)
    now = likelihoods(model, adapter, story)
    gains = _BETA * (now - was)
    ahead = (story.ratings[:, None] - story.ratings) * (story.places[:, None] == story.places)
    weights = ahead.clamp(min=0)
    pairs = -(weights * F.logsigmoid(gains[:, None] - gains)).sum() / weights.sum().clamp(min=1)
    best = ahead.amin(1) >= 0
    return pairs - _KEEPING * now[best].sum() / best[story.owners].sum()
