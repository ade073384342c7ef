"""SigLIP 2: photos and sentences as unit vectors in one space."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image

from engine import prompt_vectors
from engine.files import replacing
from engine.nets.tower import Mlp, Tower, VisionTower
from engine.nets.weights import Weights

T = TypeVar("T")


class _PhotoEncoder:
    def __init__(self, weights: Weights) -> None:
        self.tower = VisionTower(weights, "vision_model")
        head, heads = "vision_model.head", self.tower.heads
        query, keys, values = weights.tensor(f"{head}.attention.in_proj_weight").chunk(3)
        query_bias, _, self.value_bias = weights.tensor(f"{head}.attention.in_proj_bias").chunk(3)
        query = F.linear(weights.tensor(f"{head}.probe"), query, query_bias).view(heads, 1, -1)
        # With one fixed query, keys fold into it, and values are needed of the pooled token only.
        self.probes = (query @ keys.unflatten(0, (heads, -1)))[:, 0] * query.shape[-1] ** -0.5
        self.values = values.unflatten(0, (heads, -1))
        self.out = weights.linear(f"{head}.attention.out_proj")
        self.mlp = Mlp(weights, f"{head}.layernorm", f"{head}.mlp", self.tower.epsilon)

    def __call__(self, images: Sequence[Image.Image]) -> torch.Tensor:
        x = self.tower.look(images)
        pooled = (self.probes @ x.mT).softmax(-1) @ x  # [batch, heads, width]
        mixed = torch.einsum("bhw,hdw->bhd", pooled, self.values).flatten(1)
        return self.mlp(self.out(mixed + self.value_bias))


class _TextEncoder:
    def __init__(self, weights: Weights) -> None:
        self.tower = Tower(weights, "text_model", weights.config["text_config"], "final_layer_norm")
        self.length = len(self.tower.positions)
        self.tokenizer = weights.tokenizer
        self.tokenizer.enable_truncation(self.length)
        # 256,000 rows, of which a library's worth of text touches a few thousand: leave it on disk.
        self.table = weights.mapped("text_model.embeddings.token_embedding.weight")
        self.head = weights.linear("text_model.head")

    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        """The model was trained on lower case, padded with zeros, and read at the last place."""
        ids = torch.zeros(len(texts), self.length, dtype=torch.long)
        for row, text in zip(ids, texts, strict=True):
            tokens = self.tokenizer.encode(text.lower()).ids
            row[: len(tokens)] = torch.tensor(tokens)
        x = self.table[ids].to(self.tower.positions) + self.tower.positions
        return self.head(self.tower.run(x)[:, -1])


class Encoder:
    """Each half loads when it is first used."""

    def __init__(self, name: str, weights: Weights) -> None:
        self.name = name
        self.fingerprint, self.device = weights.fingerprint, weights.device.torch
        self._weights = weights
        self._width = len(weights.mapped("text_model.head.bias"))
        # Small batches stay in a processor's cache; a GPU wants large ones.
        self._scale = 1 if self.device.type == "cpu" else 16

    @cached_property
    def _photos(self) -> _PhotoEncoder:
        return _PhotoEncoder(self._weights)

    @cached_property
    def _texts(self) -> _TextEncoder:
        return _TextEncoder(self._weights)

    def embed_photos(self, images: Sequence[Image.Image]) -> np.ndarray:
        """RGB pictures -> float32 [n, width]"""
        return self._embed(self._photos, images, 4 * self._scale)

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        return self._embed(self._texts, texts, 16 * self._scale)

    def embed_prompts(self, texts: Sequence[str], shipped: Path | None = None) -> np.ndarray:
        """As `embed_texts`, for the program's own fixed texts: kept on disk, beside the model.

        `shipped` is a file that may have them already, for these very texts and weights.
        """
        key = prompt_vectors.key_of(self.fingerprint, texts)
        if shipped and (vectors := prompt_vectors.read(shipped, key)) is not None:
            return vectors
        path = self._weights.folder / f"albumtale-prompts-{key}.npy"
        with suppress(OSError, ValueError, EOFError):
            return np.load(path)
        vectors = self.embed_texts(texts)
        with suppress(OSError), replacing(path) as temporary:
            np.save(temporary, vectors)
        return vectors

    @torch.no_grad()
    def _embed(
        self, half: Callable[[Sequence[T]], torch.Tensor], items: Sequence[T], batch: int
    ) -> np.ndarray:
        vectors = np.empty((len(items), self._width), np.float32)
        for start in range(0, len(items), batch):
            found = half(items[start : start + batch])
            vectors[start : start + batch] = F.normalize(found.float()).cpu().numpy()
        return vectors
