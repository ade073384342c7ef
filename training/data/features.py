"""Features of photos and captions, extracted once."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from engine.encoder import Encoder
from engine.errors import AlbumtaleError
from engine.photo import UnreadablePhoto
from engine.recurrent.backbones import ConvNet, load_picture
from engine.runtime import Runtime
from training import processes
from training.data.cache import FeatureCache
from training.data.official import FEATURES_BACKBONE, FEATURES_WIDTH
from training.loop import OnProgress, no_progress

_BATCH = 16


@dataclass
class Extractor:
    runtime: Runtime
    cache: Path
    on_progress: OnProgress = no_progress

    def texts(self, texts: Iterable[str]) -> dict[str, np.ndarray]:
        encoder = self.runtime.encoder
        progress = partial(self.on_progress, "Embedding texts")
        with processes.first_goes_first():
            cache = FeatureCache(self.cache, encoder.fingerprint)
            return cache.get(texts, encoder.embed_texts, progress)

    def photos(self, paths: Iterable[Path], backbone: ConvNet | Encoder) -> dict[Path, np.ndarray]:
        """Photos that cannot be read are left out."""

        def extract(shard: Sequence[Path]) -> list[np.ndarray | None]:
            features: list[np.ndarray | None] = []
            for start in range(0, len(shard), _BATCH):
                pictures = list(pool.map(_try_picture, shard[start : start + _BATCH]))
                readable = [picture for picture in pictures if picture]
                found = iter(backbone.embed_photos(readable) if readable else ())
                features += [next(found) if picture else None for picture in pictures]
            return features

        progress = partial(self.on_progress, "Extracting features")
        with processes.first_goes_first(), ThreadPoolExecutor() as pool:
            return FeatureCache(self.cache, backbone.fingerprint).get(paths, extract, progress)

    def files(self, paths: Sequence[Path]) -> dict[Path, np.ndarray]:
        """AREL's feature files."""
        features: dict[Path, np.ndarray] = {}
        for path in paths:
            self.on_progress("Reading features", len(features), len(paths))
            features[path] = _read_features(path)
        return features


def _try_picture(path: Path) -> Image.Image | None:
    try:
        return load_picture(path)
    except UnreadablePhoto:
        return None


def _read_features(path: Path) -> np.ndarray:
    try:
        features = np.load(path, allow_pickle=False).astype(np.float16).ravel()
    except (ValueError, EOFError, AttributeError) as error:
        raise AlbumtaleError(f"{path} is not a plain array of numbers.") from error
    if len(features) != FEATURES_WIDTH:
        raise AlbumtaleError(
            f"{path} holds {len(features)} numbers, but {FEATURES_BACKBONE} gives {FEATURES_WIDTH}."
        )
    if not np.isfinite(features).all():
        raise AlbumtaleError(f"{path} holds numbers that are not finite.")
    return features
