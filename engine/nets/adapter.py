"""A low-rank adapter (LoRA) for the decoder: the only weights of the narrator that we train."""

from collections.abc import Mapping

import torch
from torch import nn


class Adapter(nn.Module):
    """For each of the decoder's linear layers, a correction `x @ down @ up` of low rank."""

    def __init__(self, weights: Mapping[str, torch.Tensor]) -> None:
        super().__init__()
        self.weights = nn.ParameterDict({name: nn.Parameter(w) for name, w in weights.items()})
        self._pairs = {
            layer: (self.weights[f"{layer}_down"], self.weights[f"{layer}_up"])
            for layer in {name.rpartition("_")[0] for name in weights}
        }

    @classmethod
    def untrained(cls, shapes: Mapping[str, tuple[int, int]], rank: int) -> "Adapter":
        """One that changes nothing yet. `shapes` has each layer's (inputs, outputs)."""
        weights = {}
        for layer, (inputs, outputs) in shapes.items():
            weights[f"{layer}_down"] = torch.randn(inputs, rank) / inputs**0.5
            weights[f"{layer}_up"] = torch.zeros(rank, outputs)
        return cls(weights)

    def factors(self, layer: str) -> tuple[torch.Tensor, torch.Tensor]:
        """Two matrices whose product, added to the layer's weight, does what `correct` does."""
        down, up = self._pairs[layer]
        return up.detach().T, down.detach().T

    def correct(self, layer: str, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Add the correction to `y`, which the frozen layer made from `x`. Both are 2-D."""
        down, up = self._pairs[layer]
        return y.addmm_(x @ down.to(x.dtype), up.to(x.dtype))
