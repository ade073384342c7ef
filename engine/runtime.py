"""The device and the pretrained models that writers share, each loaded on first use."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from engine import hub
from engine.device import Device, choose_device
from engine.encoder import Encoder
from engine.nets.weights import Weights
from engine.photo import load_photo
from engine.story import Shot

# Models see a photo at the size of the library's thumbnails, so that both give the same story.
PICTURE_SIZE = 512


class Runtime:
    def __init__(self, on_download: hub.OnDownload | None = None) -> None:
        self._on_download = on_download

    @cached_property
    def device(self) -> Device:
        return choose_device()

    def fetch(self, model: str) -> Path:
        return hub.fetch(model, self._on_download)

    def weights(self, model: str) -> Weights:
        return Weights(self.fetch(model), self.device)

    @cached_property
    def encoder(self) -> Encoder:
        name = os.environ.get("ALBUMTALE_ENCODER", hub.ENCODER.name)
        return Encoder(name, self.weights(name))

    def embeddings(self, shots: Sequence[Shot]) -> np.ndarray:
        """[shots, width]: the stored embeddings, and fresh ones where there are none."""
        missing = [load_photo(s.path, PICTURE_SIZE) for s in shots if s.embedding is None]
        fresh = iter(self.encoder.embed_photos(missing) if missing else ())
        return np.stack([next(fresh) if s.embedding is None else s.embedding for s in shots])

    def embedded(self, shots: Sequence[Shot]) -> tuple[Shot, ...]:
        """The same shots, each with its embedding."""
        pairs = zip(shots, self.embeddings(shots), strict=True)
        return tuple(replace(shot, embedding=vector) for shot, vector in pairs)
