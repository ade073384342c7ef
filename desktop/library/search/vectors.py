"""Comparing a query's vector with every photo's."""

from collections.abc import Sequence

import numpy as np

from desktop.library.embeddings import VECTOR
from desktop.library.store import IDS, Store, ids

_CHUNK = 256  # rows that, as float32, stay in the processor's cache


class Vectors:
    """One model's embeddings, held at a byte a number: 77 MB for 100,000 photos."""

    def __init__(self, store: Store, fingerprint: str) -> None:
        self._store, self.fingerprint = store, fingerprint
        self._chunks: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []  # ids, [n, d], scales
        self._serial = 0

    def rough_scores(self, vector: np.ndarray, size: int) -> np.ndarray:
        """Cosines by photo id, good to about 0.002, and -inf for a photo with no vector."""
        self._load_new()
        scores = np.full(size, -np.inf, np.float32)
        for photo_ids, rows, scales in self._chunks:
            scores[photo_ids] = rows.astype(np.float32) @ vector * scales
        return scores

    def exact_scores(self, vector: np.ndarray, photo_ids: Sequence[int]) -> dict[int, float]:
        rows = self._store.rows(
            f"SELECT photo_id, vector FROM embeddings WHERE photo_id IN {IDS} AND +fingerprint = ?",
            ids(photo_ids),
            self.fingerprint,
        )
        return {photo_id: float(np.frombuffer(blob, VECTOR) @ vector) for photo_id, blob in rows}

    def _load_new(self) -> None:
        sql = """SELECT serial, photo_id, vector FROM embeddings
            WHERE serial > ? AND +fingerprint = ? ORDER BY serial LIMIT ?"""
        while rows := self._store.rows(sql, self._serial, self.fingerprint, _CHUNK):
            stored = np.frombuffer(b"".join(row[2] for row in rows), VECTOR)
            matrix = stored.astype(np.float32).reshape(len(rows), -1)
            scales = np.maximum(np.abs(matrix).max(axis=1), 1e-6) / 127
            matrix /= scales[:, None]
            photo_ids = np.array([row[1] for row in rows])
            self._chunks.append((photo_ids, np.rint(matrix).astype(np.int8), scales))
            self._serial = rows[-1][0]
