"""Embeddings of fixed texts, shipped in 8 bits because they take minutes to compute."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file


def key_of(fingerprint: str, texts: Sequence[str]) -> str:
    return hashlib.sha256("\n".join([fingerprint, *texts]).encode()).hexdigest()[:16]


def write(path: Path, key: str, vectors: np.ndarray) -> None:
    centre = vectors.mean(0)
    steps = np.abs(vectors - centre).max(0) / 127
    whole = np.rint((vectors - centre) / steps).astype(np.int8)
    save_file({"centre": centre, "steps": steps, "whole": whole}, path, {"key": key})


def read(path: Path, key: str) -> np.ndarray | None:
    """None if the file is for other texts, or another encoder."""
    with safe_open(path, "numpy") as stored:
        if stored.metadata()["key"] != key:
            return None
        return stored.get_tensor("whole") * stored.get_tensor("steps") + stored.get_tensor("centre")
