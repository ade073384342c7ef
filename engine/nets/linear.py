"""Frozen linear layers, each in the form that is fastest on the device."""

from functools import reduce
from typing import Protocol

import torch
import torch.nn.functional as F

from engine.device import Device

_HADAMARD = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5] * 5)  # 32 x 32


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
    """Weights and activations in 8 bits, for x86 processors that have no bfloat16.

    Each token and each output has a scale of its own. Both sides are first turned by a Hadamard
    matrix, which cancels in the product and spreads the few huge activations that would otherwise
    set a token's scale.
    """

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        weight = _turned(weight)
        # Without VNNI, pairs of products are summed in 16 bits: 7-bit weights cannot overflow that.
        self.scales = weight.abs().amax(1).clamp_(min=1e-12) / 63
        whole = weight.div_(self.scales[:, None]).round_().to(torch.int8)
        self.weight, self.bias = torch.ops.onednn.qlinear_prepack(whole, None), bias
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._run = torch.ops.onednn.qlinear_pointwise.default

    def __call__(self, x: torch.Tensor, gelu: bool = False) -> torch.Tensor:
        x = _turned(x)
        scale = x.abs().amax(-1, keepdim=True).clamp_(min=1e-12).div_(127)
        # Unsigned in and float32 out is the only form with a fast kernel on every such processor.
        whole = x.div_(scale).add_(128.5).to(torch.uint8)
        quantised = whole, 1.0, 128, self.weight, self.scales, self._zeros
        y = self._run(*quantised, None, 1.0, 0, torch.float32, "none", [], "")
        y = y.mul_(scale) if self.bias is None else torch.addcmul(self.bias, y, scale, out=y)
        return F.gelu(y, approximate="tanh") if gelu else y


def _turned(x: torch.Tensor) -> torch.Tensor:
    return (x.reshape(-1, len(_HADAMARD)) @ _HADAMARD).view(x.shape)


def make_linear(
    weight: torch.Tensor, bias: torch.Tensor | None, device: Device, *, trainable: bool = False
) -> Linear:
    """`trainable` means that gradients must pass through the layer to its input."""
    weight = weight.to(device.torch, device.dtype)
    bias = None if bias is None else bias.to(weight)
    if trainable or device.kernels == "plain":
        return PlainLinear(weight, bias)
    if device.kernels == "int8" and weight.shape[1] % len(_HADAMARD) == 0:
        return Int8Linear(weight, bias)
    return PackedLinear(weight, bias)
