"""Features on disk, so that each is extracted once and an interrupted job loses little."""

import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from engine.files import replacing

SHARD = 512

S = TypeVar("S", Path, str)  # a photo's file, or a text


class FeatureCache:
    """The features of one model: a folder of shards, each written whole or not at all."""

    def __init__(self, root: Path, fingerprint: str) -> None:
        self._folder = root / fingerprint

    def get(
        self,
        sources: Iterable[S],
        extract: Callable[[list[S]], Iterable[np.ndarray | None]],
        on_progress: Callable[[int, int], None],
    ) -> dict[S, np.ndarray]:
        """float16 features. `extract` is asked for those not yet stored, and may give None."""
        keys = {source: _key(source) for source in dict.fromkeys(sources)}
        found = self._read(set(keys.values()))
        missing = [source for source, key in keys.items() if key not in found]
        for start in range(0, len(missing), SHARD):
            on_progress(start, len(missing))
            shard = missing[start : start + SHARD]
            fresh = {
                keys[source]: features.astype(np.float16)
                for source, features in zip(shard, extract(shard), strict=True)
                if features is not None
            }
            if fresh:
                self._write(list(fresh), np.stack(list(fresh.values())))
            found |= fresh
        return {source: found[key] for source, key in keys.items() if key in found}

    def _read(self, wanted: set[str]) -> dict[str, np.ndarray]:
        found: dict[str, np.ndarray] = {}
        for path in sorted(self._folder.glob("[!.]*.safetensors")):
            try:
                with safe_open(path, framework="np") as shard:
                    keys = json.loads(shard.metadata()["keys"])
                    if not wanted.isdisjoint(keys):
                        found.update(zip(keys, shard.get_tensor("features"), strict=True))
            except SafetensorError:
                continue  # a damaged shard's features are extracted again
        return found

    def _write(self, keys: list[str], features: np.ndarray) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with replacing(self._folder / f"{_key(''.join(keys))}.safetensors") as path:
            save_file({"features": features}, path, metadata={"keys": json.dumps(keys)})


def _key(source: Path | str) -> str:
    """A photo keeps its key when its folder moves, and loses it when it is edited."""
    facts: list[object] = [source]
    if isinstance(source, Path):
        stat = source.stat()
        facts = [source.name, stat.st_size, stat.st_mtime_ns]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:20]
