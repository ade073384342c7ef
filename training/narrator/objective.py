"""The narrator's loss: cross-entropy on the sentences and the title, given all before them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F

from engine.narrator.brief import TITLE_CUE, TITLE_END
from engine.narrator.grammar import LINE_END
from engine.nets.adapter import Adapter
from engine.nets.decoder import causal
from engine.nets.smolvlm import SmolVLM
from training.narrator.examples import Example

MAX_TOKENS = 1500  # ten photos with long captions take about half of this

Span = tuple[int, int]  # of characters
# What not to learn of the line at a position, or of the title at None. It is still read.
Skipped = Callable[[int | None, str], Iterable[Span]]


@dataclass(frozen=True)
class Encoded:
    ids: torch.Tensor  # [tokens]
    learned: torch.Tensor  # [tokens], true where the model must produce the token


def encode(
    model: SmolVLM, example: Example, skipped: Skipped = lambda *_: (), line_ends: bool = False
) -> Encoded:
    """Each part is tokenised by itself, as it is when a story is written.

    With `line_ends` the model also learns where a line stops, which a full stop need not show.
    """
    ids = list(model.start)
    learned = [False]

    def add(text: str, spans: Iterable[Span] | None = None) -> None:
        """Text to read or, but for those spans, to learn."""
        tokens = model.tokenizer.encode(text, add_special_tokens=False)
        left_out = {i for span in spans or () for i in range(*span)}
        flags = [spans is not None and left_out.isdisjoint(range(*at)) for at in tokens.offsets]
        if line_ends and learned[-1] and text.startswith(LINE_END):
            flags[0] = True
        ids.extend(tokens.ids)
        learned.extend(flags)

    add(example.brief.heading())
    for position, sentence in enumerate(example.sentences):
        if sentence:
            add(example.brief.cue(position))
            add(line := f" {sentence}", skipped(position, line))
    if example.title:
        add(TITLE_CUE)
        add(line := f" {example.title}{TITLE_END}", skipped(None, line))
    elif line_ends:
        add(LINE_END)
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
