"""Beam search over many sentences at once."""

from dataclasses import dataclass

import torch
from torch import Tensor

from engine.recurrent.decoder import Cue, Decoder, Pen
from engine.recurrent.vocabulary import END, UNKNOWN


@dataclass(frozen=True)
class Rules:
    """The defaults are plain beam search, but for the unknown word and the empty sentence."""

    bias: Tensor | None = None  # [words], added to the log-probabilities; -inf bans a word
    min_words: int = 1
    once: Tensor | None = None  # [words] of bool: words that a sentence may hold only once
    neutral: Cue | None = None  # the same cues for photos that show nothing in particular
    guidance: float = 0.0  # how far to favour words that the real cue makes likelier than that


@torch.no_grad()
def search(
    decoder: Decoder, cue: Cue, width: int, rules: Rules | None = None
) -> tuple[Tensor, Tensor]:
    """The sentences [cues, width, places] and their log-probabilities, best first.

    Where there are fewer than `width` sentences to be had, the rest score -inf.
    """
    rules, pen, device = rules or Rules(), Pen(decoder, cue), cue.state.device
    cues = len(cue.state)
    beams = torch.arange(cues, device=device).repeat_interleave(width)
    views = [view.take(beams) for view in (cue, rules.neutral) if view]
    # [real and neutral, beams, numbers]
    state, gates = (torch.stack(parts) for parts in zip(*views, strict=True))
    sentences = torch.full((cues * width, decoder.max_words + 1), END, device=device)
    scores = torch.full((cues, width), -torch.inf, device=device)
    scores[:, 0] = 0
    scores = scores.flatten()
    first_beam = torch.arange(cues, device=device)[:, None] * width
    choices = min(width, len(decoder.embedding))
    going = scores.isfinite().nonzero()[:, 0]
    for place in range(decoder.max_words + 1):
        so_far = sentences[going, :place]
        word = so_far[:, -1] if place else sentences[going, 0]
        before = state[:, going].flatten(0, 1), gates[:, going].flatten(0, 1)
        stepped = pen.step(word.repeat(len(views)), *before).unflatten(0, (len(views), -1))
        state[:, going] = stepped
        logits, *neutral = pen.logits(stepped).float()
        logs = (logits.lerp(neutral[0], -rules.guidance) if neutral else logits).log_softmax(1)
        _apply(rules, logs, so_far, decoder.max_words)
        # A finished beam has one continuation: END, at no cost.
        gains = torch.full((cues * width, choices), -torch.inf, device=device)
        gains[:, 0] = 0
        words = torch.full_like(gains, END, dtype=torch.long)
        gains[going], words[going] = logs.topk(choices)
        best, chosen = (scores[:, None] + gains).view(cues, -1).topk(width)
        parents = (first_beam + chosen // choices).flatten()
        scores, state, sentences = best.flatten(), state[:, parents], sentences[parents]
        sentences[:, place] = words.view(cues, -1).gather(1, chosen).flatten()
        going = ((sentences[:, place] != END) & scores.isfinite()).nonzero()[:, 0]
        if len(going) == 0:
            break
    return sentences.view(cues, width, -1), scores.view(cues, width)


def _apply(rules: Rules, logs: Tensor, so_far: Tensor, max_words: int) -> None:
    logs[:, UNKNOWN] = -torch.inf
    if rules.bias is not None:
        logs += rules.bias
    if rules.once is not None:
        logs.scatter_(1, so_far.where(rules.once[so_far], UNKNOWN), -torch.inf)
    if so_far.shape[1] == max_words:
        logs[:, END + 1 :] = -torch.inf
    elif so_far.shape[1] < rules.min_words:
        logs[:, END] = -torch.inf
