"""A GRU's recurrence over sentences without padding, given the input's share of the gates."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor


def _gates(inputs: Tensor, recurrent: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Reset, update and candidate, laid out and defined as in `torch.nn.GRU`."""
    split = 2 * inputs.shape[1] // 3
    reset, update = (inputs[:, :split] + recurrent[:, :split]).sigmoid_().chunk(2, 1)
    return reset, update, torch.addcmul(inputs[:, split:], reset, recurrent[:, split:]).tanh_()


def step(inputs: Tensor, state: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """One step, without gradients: [rows, 3 * hidden] and [rows, hidden] -> [rows, hidden]"""
    _, update, candidate = _gates(inputs, F.linear(state, weight, bias))
    return torch.lerp(candidate, state, update)


def run(inputs: Tensor, start: Tensor, weight: Tensor, bias: Tensor, sizes: list[int]) -> Tensor:
    """Every state, packed like `inputs`: step t holds the first `sizes[t]` rows of `start`."""
    return _Recurrence.apply(inputs, start, weight, bias, sizes)


class _Recurrence(torch.autograd.Function):
    """Autograd would form the weight's gradient at every step. Here it is one product."""

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, start: Tensor, weight: Tensor, bias: Tensor, sizes: list[int]
    ) -> Tensor:
        states, ctx.steps, state = [], [], start
        for part in inputs.split(sizes):
            before = state[: len(part)]
            recurrent = F.linear(before, weight, bias)
            reset, update, candidate = _gates(part, recurrent)
            state = torch.lerp(candidate, before, update)
            states.append(state)
            ctx.steps.append((before, reset, update, candidate, recurrent.chunk(3, 1)[2]))
        ctx.save_for_backward(weight)
        ctx.sizes = sizes
        return torch.cat(states)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (weight,), (d_states,) = ctx.saved_tensors, gradients
        through_sigmoid = torch.ops.aten.sigmoid_backward
        d_inputs = d_states.new_empty(len(d_states), len(weight))
        d_recurrent = torch.empty_like(d_inputs)
        d_state = d_states.new_zeros(ctx.sizes[0], d_states.shape[1])
        parts = (tensor.split(ctx.sizes) for tensor in (d_states, d_inputs, d_recurrent))
        for saved, d_out, d_in, d_rec in reversed(list(zip(ctx.steps, *parts, strict=True))):
            before, reset, update, candidate, recalled = saved
            d = d_state[: len(d_out)].add_(d_out)
            d_kept = d * update
            d_candidate = torch.ops.aten.tanh_backward(d - d_kept, candidate)
            d_reset = through_sigmoid(d_candidate * recalled, reset)
            d_update = through_sigmoid(d * (before - candidate), update)
            torch.cat([d_reset, d_update, d_candidate], 1, out=d_in)
            torch.cat([d_reset, d_update, d_candidate * reset], 1, out=d_rec)
            torch.addmm(d_kept, d_rec, weight, out=d)
        d_weight = d_recurrent.T @ torch.cat([saved[0] for saved in ctx.steps])
        return d_inputs, d_state, d_weight, d_recurrent.sum(0), None
