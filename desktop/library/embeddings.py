"""One vector a photo, with the fingerprint of the model that made it."""

from collections.abc import Sequence

import numpy as np

from desktop.library.settings import Settings
from desktop.library.store import IDS, Store, ids

VECTOR = np.dtype("<f2")
_FINGERPRINT = "library.fingerprint"


def current_fingerprint(store: Store) -> str | None:
    """Of the model that embedded last. Grouping ignores the vectors of any other."""
    return Settings(store).get(_FINGERPRINT)


class Embeddings:
    def __init__(self, store: Store) -> None:
        self._store = store

    def any(self, fingerprint: str | None = None) -> bool:
        """Whether any photo has a vector from that model, by default the one that ran last."""
        sql = "SELECT 1 FROM embeddings WHERE fingerprint = ? LIMIT 1"
        return bool(self._store.value(sql, fingerprint or current_fingerprint(self._store)))

    def missing(self, fingerprint: str, event_id: int | None = None) -> list[int]:
        """The photos, newest first, that can be read and have no vector from this model."""
        of_event = ("AND event_id = ?", event_id) if event_id is not None else ("",)
        return self._store.column(
            f"""SELECT id FROM photos WHERE shown AND (NOT offline OR look NOT NULL)
            AND NOT EXISTS (SELECT 1 FROM embeddings WHERE fingerprint = ? AND photo_id = id)
            {of_event[0]} ORDER BY moment DESC, path""",
            fingerprint,
            *of_event[1:],
        )

    def store(
        self,
        photo_ids: Sequence[int],
        vectors: np.ndarray,
        fingerprint: str,
        clutter: Sequence[bool] | np.ndarray | None = None,
    ) -> None:
        """Keep unit vectors [n, d], and queue their photos for regrouping."""
        flags = [False] * len(photo_ids) if clutter is None else clutter
        rows = [
            (fingerprint, bool(flag), vector.tobytes(), int(photo_id))
            for photo_id, vector, flag in zip(
                photo_ids, np.asarray(vectors).astype(VECTOR), flags, strict=True
            )
        ]
        with self._store.writing():
            # Selecting from photos passes over any that was forgotten while the model ran.
            self._store.run_many(
                """REPLACE INTO embeddings (photo_id, fingerprint, clutter, vector)
                SELECT id, ?, ?, ? FROM photos WHERE id = ?""",
                rows,
            )
            self._store.run(
                f"UPDATE photos SET dirty = state = 'present' WHERE id IN {IDS}", ids(photo_ids)
            )
            Settings(self._store).set(_FINGERPRINT, fingerprint)
