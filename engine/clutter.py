"""Telling screenshots, receipts and documents from photos, by the prompts they are closest to."""

import tomllib
from typing import TYPE_CHECKING

import numpy as np

import resources

if TYPE_CHECKING:
    from engine.encoder import Encoder

# In cosine. A photo that is wrongly left out is harder to notice than a receipt that gets in.
MARGIN = 0.02


class ClutterDetector:
    def __init__(self, encoder: "Encoder") -> None:
        prompts = tomllib.loads((resources.ROOT / "prompts" / "clutter.toml").read_text("utf-8"))
        vectors = encoder.embed_prompts(prompts["clutter"] + prompts["photos"])
        self._clutter, self._photos = np.split(vectors, [len(prompts["clutter"])])

    def leads(self, embeddings: np.ndarray) -> np.ndarray:
        """[n, width] -> how much more each looks like clutter than like any kind of photo."""
        return (embeddings @ self._clutter.T).max(axis=1) - (embeddings @ self._photos.T).max(
            axis=1
        )

    def flags(self, embeddings: np.ndarray) -> np.ndarray:
        """[n, width] -> bool [n]"""
        return self.leads(embeddings) > MARGIN
