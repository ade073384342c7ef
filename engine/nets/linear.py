"""Frozen linear layers, each in the form that is fastest on the device."""

from functools import cache, reduce
from typing import Any, Protocol

import torch
import torch.nn.functional as F

from engine.device import Device

_HADAMARD = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * 5)
_TURNED = len(_HADAMARD)  # 32, which is also the factor by which turning twice multiplies
_MANY = 2**16  # numbers, from which oneDNN's faster kernel repays its slower start
_SIGN = torch.tensor(128, dtype=torch.uint8)


class Linear(Protocol):
    def __call__(self, x: torch.Tensor, gelu: bool = False) -> torch.Tensor: ...


class PlainLinear:
    """Runs anywhere, and lets gradients through."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        self.weight, self.bias = weight, bias

    def __call__(self, x: torch.Tensor, gelu: bool = False) -> torch.Tensor:
        y = F.linear(x, self.weight, self.bias)
        return F.gelu(y, approximate="tanh") if gelu else y


class PackedLinear:
    """oneDNN's kernels on x86, with the weight laid out once instead of at every call."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        self.weight, self.bias = torch.ops.mkldnn._reorder_linear_weight(weight, 64), bias
        self._run = torch.ops.mkldnn._linear_pointwise.default

    def __call__(self, x: torch.Tensor, gelu: bool = False) -> torch.Tensor:
        return self._run(x, self.weight, self.bias, "gelu" if gelu else "none", [], "tanh")


class Int8Linear:
    """Weights and activations in 8 bits, for x86. It takes and gives the type of its weight.

    Each token and each output has a scale of its own. Both sides are first turned by a Hadamard
    matrix, which cancels in the product and spreads the few huge activations that would otherwise
    set a token's scale.
    """

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        self._turn, self._packed_turn = _turns(weight.dtype)
        # Without VNNI, pairs of products are summed in 16 bits: 7-bit weights cannot overflow that.
        # Every processor with bfloat16 has VNNI.
        largest = 127 if weight.dtype == torch.bfloat16 else 63
        turned = (weight.float().reshape(-1, _TURNED) @ _HADAMARD).view(weight.shape)
        scales = turned.abs().amax(1).clamp_(min=1e-12) / largest
        whole = turned.div_(scales[:, None]).round_().to(torch.int8)
        scales /= _TURNED
        # Unsigned input is the only form with a fast kernel on every such processor. Its offset of
        # 128 is taken off as a bias: told of a zero point, oneDNN sums the weights at every call.
        offsets = -128 * turned.sum(1) * scales
        packed, zeros = (
            torch.ops.onednn.qlinear_prepack(whole, None),
            torch.zeros_like(scales).long(),
        )
        self._arguments = 1.0, 0, packed, scales, zeros, offsets, 1.0, 0, weight.dtype
        self._run = torch.ops.onednn.qlinear_pointwise.default
        self.bias = bias

    def __call__(self, x: torch.Tensor, gelu: bool = False) -> torch.Tensor:
        turn = self._turn if x.numel() < _MANY else self._packed_turn
        x = turn(x.reshape(-1, _TURNED)).view(x.shape)
        # One short of 127, which rounding in bfloat16 could overshoot.
        scale = _peaks(x).clamp_(min=1e-12).div_(126)
        # torch converts to signed bytes several times faster than to unsigned ones.
        whole = x.div_(scale).round_().to(torch.int8).view(torch.uint8).bitwise_xor_(_SIGN)
        y = self._run(whole, *self._arguments, "none", [], "").mul_(scale)
        if self.bias is not None:
            y += self.bias
        # The exact GELU has the faster kernel, and is nearer to the tanh one than 8 bits can tell.
        return torch.ops.aten.gelu_(y) if gelu else y


class TrainableInt8Linear:
    """Gradients go back in 8 bits too, through a transposed copy of the weight."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        self._both = Int8Linear(weight, bias), Int8Linear(weight.T.contiguous(), None)

    def __call__(self, x: torch.Tensor, gelu: bool = False) -> torch.Tensor:
        y: torch.Tensor = _Through.apply(x, *self._both)
        return F.gelu(y) if gelu else y


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: torch.Tensor, there: Linear, back: Linear) -> torch.Tensor:
        context.back = back
        return there(x)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return context.back(gradients[0]), None, None


def _peaks(x: torch.Tensor) -> torch.Tensor:
    if x.dtype != torch.bfloat16:
        return x.abs().amax(-1, keepdim=True)
    # Without their signs, floats are in the order of their bits, and integers compare faster.
    return (x.view(torch.int16) & 0x7FFF).amax(-1, keepdim=True).view(x.dtype)


@cache
def _turns(dtype: torch.dtype) -> tuple[Linear, Linear]:
    """For few rows, and for many."""
    matrix = _HADAMARD.to(dtype)
    return PlainLinear(matrix, None), PackedLinear(matrix, None)


def make_linear(
    weight: torch.Tensor, bias: torch.Tensor | None, device: Device, *, trainable: bool = False
) -> Linear:
    """`trainable` means that gradients must pass through the layer to its input."""
    weight = weight.to(device.torch, device.dtype)
    bias = None if bias is None else bias.to(weight)
    outputs, inputs = weight.shape
    if device.kernels == "int8" and inputs % _TURNED == 0:
        if not trainable:
            return Int8Linear(weight, bias)
        if outputs % _TURNED == 0:
            return TrainableInt8Linear(weight, bias)
    if trainable or device.kernels == "plain":
        return PlainLinear(weight, bias)
    return PackedLinear(weight, bias)
