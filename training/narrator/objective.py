"""The narrator's loss: cross-entropy on the sentences and the title, given all before them."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F

from engine.narrator.brief import TITLE_CUE, TITLE_END
from engine.nets.adapter import Adapter
from engine.nets.decoder import causal
from engine.nets.smolvlm import SmolVLM
from training.narrator.examples import Example

MAX_TOKENS = 1500  # ten photos with long captions take about half of this


@dataclass(frozen=True)
class Encoded:
    ids: torch.Tensor  # [tokens]
    learned: torch.Tensor  # [tokens], true where the model must produce the token


def encode(model: SmolVLM, example: Example) -> Encoded:
    """Each part is tokenised by itself, as it is when a story is written."""
    parts = [(example.brief.heading(), False)]
    for position, sentence in enumerate(example.sentences):
        if sentence:
            parts += [(example.brief.cue(position), False), (f" {sentence}", True)]
    if example.title:
        parts += [(TITLE_CUE, False), (f" {example.title}{TITLE_END}", True)]
    ids = model.control("<|im_start|>")
    learned = [False]
    for text, is_learned in parts:
        tokens = model.encode(text)
        ids += tokens
        learned += [is_learned] * len(tokens)
    return Encoded(torch.tensor(ids[:MAX_TOKENS]), torch.tensor(learned[:MAX_TOKENS]))


def story_loss(model: SmolVLM, adapter: Adapter, batch: Sequence[Encoded]) -> torch.Tensor:
    """The mean over learned tokens. The stories lie end to end, so nothing is spent on padding."""
    decoder, lengths = model.decoder, [len(story.ids) for story in batch]

    def attend(layer: int, *qkv: torch.Tensor) -> torch.Tensor:
        stories = zip(*(part.split(lengths, 2) for part in qkv), strict=True)
        return torch.cat([causal(layer, *story) for story in stories], 2)

    ids = torch.cat([story.ids for story in batch]).to(decoder.device)
    targets = torch.cat([story.learned for story in batch]).nonzero()[:, 0].to(decoder.device)
    positions = torch.cat([torch.arange(length) for length in lengths]).to(decoder.device)
    states = decoder.run(decoder.embed(ids)[None], positions, attend, adapter)[0]
    return F.cross_entropy(decoder.logits(states[targets - 1]).float(), ids[targets])


@torch.no_grad()
def mean_loss(model: SmolVLM, adapter: Adapter, stories: Sequence[Encoded]) -> float:
    return sum(float(story_loss(model, adapter, [story])) for story in stories) / len(stories)
