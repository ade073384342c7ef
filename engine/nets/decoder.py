"""The Llama language model inside SmolVLM."""

from collections.abc import Callable

import torch
import torch.nn.functional as F

from engine.nets.adapter import Adapter
from engine.nets.attention import attention
from engine.nets.tower import join_heads
from engine.nets.weights import Weights

# (layer, queries, keys, values) -> mixed values; each [batch, heads, tokens, d]
Attend = Callable[[int, torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]

_NAME = "model.text_model"
_PARTS = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.o_proj",),
    "expand": ("mlp.gate_proj", "mlp.up_proj"),
    "shrink": ("mlp.down_proj",),
}
_NORMS = ("input_layernorm", "post_attention_layernorm")
MAX_POSITIONS = 8192


def causal(_: int, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
    return attention(q, k, v, q.new_full((1, q.shape[2], q.shape[2]), -torch.inf).triu(1))


class Decoder:
    def __init__(self, weights: Weights, merged: Adapter | None = None) -> None:
        """With an adapter `merged` into its weights it writes. With none, it can train one."""
        if trainable := merged is None:
            weights = weights.with_kernels("int8")  # in long batches, faster even than bfloat16
        config = weights.config["text_config"]
        self.heads, self.kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
        self.head_size, self.epsilon = config["head_dim"], config["rms_norm_eps"]
        self.depth = weights.count(f"{_NAME}.layers")
        self.device, self.dtype = weights.device.torch, weights.device.dtype
        self._table = weights.mapped(f"{_NAME}.embed_tokens.weight")
        self._linears, self._norms = {}, []
        self.shapes: dict[str, tuple[int, int]] = {}
        for i in range(self.depth):
            layer = f"{_NAME}.layers.{i}"
            self._norms.append([weights.tensor(f"{layer}.{norm}.weight") for norm in _NORMS])
            for part, names in _PARTS.items():
                paths = [f"{layer}.{each}" for each in names]
                name = f"{i}_{part}"
                change = None if merged is None else merged.factors(name)
                self._linears[name] = weights.linear(*paths, trainable=trainable, change=change)
                outputs, inputs = zip(*(weights.shape(f"{p}.weight") for p in paths), strict=True)
                self.shapes[name] = inputs[0], sum(outputs)
        self._last_norm = weights.tensor(f"{_NAME}.norm.weight")
        self.logits = weights.linear("lm_head", trainable=trainable)

        theta = config.get("rope_parameters", config)["rope_theta"]
        rates = theta ** -(torch.arange(0, self.head_size, 2) / self.head_size)
        angles = torch.arange(MAX_POSITIONS)[:, None] * rates
        self._cos = torch.cat([angles.cos(), angles.cos()], -1).to(self.device, self.dtype)
        self._sin = torch.cat([-angles.sin(), angles.sin()], -1).to(self.device, self.dtype)

    def embed(self, ids: torch.Tensor) -> torch.Tensor:
        return self._table[ids.cpu()].to(self.device, self.dtype)

    def run(
        self,
        x: torch.Tensor,
        positions: torch.Tensor,
        attend: Attend = causal,
        adapter: Adapter | None = None,
    ) -> torch.Tensor:
        """Embeddings [batch, tokens, width] at positions [tokens] -> states of the same shape."""

        def linear(name: str, x: torch.Tensor) -> torch.Tensor:
            y = self._linears[name](x)
            return y if adapter is None else adapter.correct(name, x, y)

        batch, tokens, width = x.shape
        x = x.reshape(-1, width)
        cos, sin = self._cos[positions], self._sin[positions]
        for i, (first_norm, second_norm) in enumerate(self._norms):
            qkv = linear(f"{i}_qkv", self._norm(x, first_norm))
            qkv = qkv.view(batch, tokens, -1, self.head_size).transpose(1, 2)
            qk, v = qkv.split([self.heads + self.kv_heads, self.kv_heads], 1)
            qk = torch.addcmul(qk * cos, qk.roll(self.head_size // 2, -1), sin)
            q, k = qk.split([self.heads, self.kv_heads], 1)
            x = x + linear(f"{i}_out", join_heads(attend(i, q, k, v)).flatten(0, 1))
            gate, up = linear(f"{i}_expand", self._norm(x, second_norm)).chunk(2, -1)
            x = x + linear(f"{i}_shrink", F.silu(gate) * up)
        return self._norm(x, self._last_norm).view(batch, tokens, width)

    def _norm(self, x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        return F.rms_norm(x, weight.shape, weight, self.epsilon)
