"""Frozen linear layers, each in the form that is fastest on the device."""

from typing import Protocol

import torch
import torch.nn.functional as F

from engine.device import Device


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


def make_linear(
    weight: torch.Tensor, bias: torch.Tensor | None, device: Device, *, trainable: bool = False
) -> Linear:
    """`trainable` means that gradients must pass through the layer to its input."""
    weight = weight.to(device.torch, device.dtype)
    bias = None if bias is None else bias.to(weight)
    x86 = device.torch.type == "cpu" and torch.cpu.get_capabilities().get("avx2")
    if x86 and torch.backends.mkldnn.is_available() and not trainable:
        return PackedLinear(weight, bias)
    return PlainLinear(weight, bias)
