"""Across the gap between SigLIP 2's photos and its captions.

The two lie in different regions of the space, so a model trained on captions cannot read a photo's
embedding. It is given a weighted mean of the captions that match the photo best instead.
"""

from collections.abc import Mapping

import torch
import torch.nn.functional as F
from torch import Tensor

NEIGHBOURS = 32
SHARPNESS = 3.0  # per standard deviation of a query's similarities


class Bridge:
    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights
        self._mean = weights["mean"].float()
        self._offsets = weights["offsets"] * weights["scales"].float()[:, None]

    @classmethod
    def of(cls, captions: Tensor) -> "Bridge":
        """Keep embeddings [captions, width] as 8-bit offsets from their mean."""
        mean = captions.float().mean(0)
        scales = (captions - mean).abs().amax(1).clamp(min=1e-4) / 127
        offsets = ((captions - mean) / scales[:, None]).round().to(torch.int8)
        return cls({"mean": mean, "scales": scales, "offsets": offsets})

    def from_photos(self, photos: Tensor) -> Tensor:
        return self._blend(photos.float() @ self._offsets.T)

    def from_sentences(self, sentences: Tensor) -> Tensor:
        """The captions that story sentences suggest. Their wording does not survive."""
        directions = F.normalize(self._offsets)
        parts = (sentences.float() - sentences.float().mean(0)).split(1024)
        return torch.cat([self._blend(part @ directions.T) for part in parts])

    def _blend(self, similarities: Tensor) -> Tensor:
        spread = similarities.std(1, correction=0, keepdim=True).clamp(min=1e-6)
        nearest = similarities.topk(min(NEIGHBOURS, len(self._offsets)))
        shares = (nearest.values * (SHARPNESS / spread)).softmax(1)
        return self._mean + F.embedding_bag(
            nearest.indices, self._offsets, per_sample_weights=shares, mode="sum"
        )
