"""The SigLIP transformer: both halves of the encoder."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL import Image

from engine.nets.attention import attention
from engine.nets.weights import Weights

# What a configuration means when it is silent.
_DEFAULTS = {"num_attention_heads": 12, "layer_norm_eps": 1e-6, "patch_size": 16, "image_size": 224}


def split_heads(x: torch.Tensor, heads: int) -> torch.Tensor:
    """[batch, tokens, heads * d] -> [batch, heads, tokens, d]"""
    return x.unflatten(-1, (heads, -1)).transpose(1, 2)


def join_heads(x: torch.Tensor) -> torch.Tensor:
    return x.transpose(1, 2).flatten(2)


class Mlp:
    """Norm, two layers and the residual."""

    def __init__(self, weights: Weights, norm: str, name: str, epsilon: float) -> None:
        self.norm = weights.layer_norm(norm, epsilon)
        self.up, self.down = weights.linear(f"{name}.fc1"), weights.linear(f"{name}.fc2")

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        return self.down(self.up(self.norm(x), gelu=True)).add_(x)


class _Block:
    def __init__(self, weights: Weights, name: str, heads: int, epsilon: float) -> None:
        self.heads = heads
        self.norm = weights.layer_norm(f"{name}.layer_norm1", epsilon)
        self.qkv = weights.linear(*(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        self.out = weights.linear(f"{name}.self_attn.out_proj")
        self.mlp = Mlp(weights, f"{name}.layer_norm2", f"{name}.mlp", epsilon)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        q, k, v = split_heads(self.qkv(self.norm(x)), 3 * self.heads).chunk(3, dim=1)
        mixed = join_heads(attention(q, k, v))
        return self.mlp(self.out(mixed).add_(x))


class Tower:
    def __init__(
        self,
        weights: Weights,
        name: str,
        config: dict[str, Any],
        last_norm: str,
        *,
        int8: bool = False,
    ) -> None:
        """With `int8`, every x86 processor runs all blocks in 8 bits but the first.

        Rounding in the first costs a photo's embedding more than it does in any other.
        """
        first = rest = weights
        if int8:
            first, rest = weights.with_kernels("packed"), weights.with_kernels("int8")
        self.config = _DEFAULTS | config
        self.heads = int(self.config["num_attention_heads"])
        self.epsilon = self.config["layer_norm_eps"]
        layers = f"{name}.encoder.layers"
        self.blocks = [
            _Block(rest if i else first, f"{layers}.{i}", self.heads, self.epsilon)
            for i in range(weights.count(layers))
        ]
        self.positions = weights.tensor(f"{name}.embeddings.position_embedding.weight")
        self.norm = weights.layer_norm(f"{name}.{last_norm}", self.epsilon)
        # glibc keeps at most twice the largest block it has freed, counting those under 32 MB.
        # Without a large one, each layer's activations go back to the system and fault in again.
        torch.empty(31 * 2**20, dtype=torch.uint8)

    def run(self, x: torch.Tensor) -> torch.Tensor:
        """[batch, tokens, width] in and out."""
        for block in self.blocks:
            x = block(x)
        return self.norm(x)


class VisionTower(Tower):
    def __init__(self, weights: Weights, name: str) -> None:
        config = weights.config["vision_config"]
        super().__init__(weights, name, config, "post_layernorm", int8=True)
        self.size, self.patch = int(self.config["image_size"]), int(self.config["patch_size"])
        self.embed = weights.linear(f"{name}.embeddings.patch_embedding", trainable=True)

    def look(self, images: Sequence[Image.Image]) -> torch.Tensor:
        """RGB pictures -> [batch, patches, width]"""
        squares = [
            np.asarray(i.resize((self.size, self.size), Image.Resampling.BILINEAR)) for i in images
        ]
        pixels = torch.from_numpy(np.stack(squares)).to(self.positions.device)
        patches = pixels.unfold(1, self.patch, self.patch).unfold(2, self.patch, self.patch)
        patches = patches.flatten(3).flatten(1, 2) / 127.5 - 1  # [batch, patches, 3 * patch²]
        return self.run(self.embed(patches.to(self.positions.dtype)) + self.positions)
