"""The loss of both MLE and REINFORCE: the words' negative log-probabilities, each weighted."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from engine.recurrent.decoder import Cue, Decoder

_CPU_ROWS = 512  # whose logits stay in the cache


def weighted_nll(
    decoder: Decoder, states: Tensor, targets: Tensor, weights: Tensor
) -> tuple[Tensor, Tensor]:
    """The sum of weight * -log p(target), and each -log p(target) without gradients."""
    outputs = decoder.outputs(states)
    return _WeightedNll.apply(outputs, decoder.embedding, decoder.word_bias, targets, weights)


def cross_entropy(
    decoder: Decoder, cue: Cue, sentences: Tensor, inputs: Tensor | None = None
) -> Tensor:
    """The mean over the words of `sentences`."""
    states, rows, places = decoder.read(cue, sentences, inputs)
    weights = torch.full((len(rows),), 1 / len(rows), device=rows.device)
    return weighted_nll(decoder, states, sentences[rows, places], weights)[0]


class _WeightedNll(torch.autograd.Function):
    """Forms the gradients along with the loss, a slice at a time, so no logits are kept."""

    @staticmethod
    def forward(
        ctx: Any, outputs: Tensor, table: Tensor, bias: Tensor, targets: Tensor, weights: Tensor
    ) -> tuple[Tensor, Tensor]:
        d_table, d_bias = torch.zeros_like(table), torch.zeros_like(bias)
        table, bias = table.to(outputs), bias.to(outputs)
        size = _CPU_ROWS if outputs.device.type == "cpu" else 32 * _CPU_ROWS
        nlls, d_outputs = [], []
        with torch.autocast(outputs.device.type, enabled=False):
            parts = (t.split(size) for t in (outputs, targets[:, None], weights[:, None]))
            for output, target, weight in zip(*parts, strict=True):
                errors = F.linear(output, table, bias).softmax(1)
                chance = errors.gather(1, target)
                nlls.append(-chance.to(d_bias).clamp(min=1e-30).log())
                errors.scatter_(1, target, chance - 1)  # now the gradient of the logits
                d_outputs.append((errors @ table) * weight)
                weight = weight.to(output)
                d_table += errors.T @ (output * weight)
                d_bias += (weight.T @ errors)[0]
        nll = torch.cat(nlls)[:, 0]
        ctx.save_for_backward(torch.cat(d_outputs), d_table, d_bias)
        ctx.mark_non_differentiable(nll)
        return (nll * weights).sum(), nll

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return *(saved * gradients[0] for saved in ctx.saved_tensors), None, None
