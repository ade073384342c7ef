"""Stored photos, as grouping takes them."""

import os

import numpy as np

from desktop.library.embeddings import VECTOR, current_fingerprint
from desktop.library.grouping import Capture
from desktop.library.store import Row, Store

LIKED_RATING = 4


def read_photos(store: Store, condition: str, *parameters: object) -> list[Row]:
    return store.rows(
        f"""SELECT id, event_id, dirty, hidden, moment, weak, lat, lon, path, folder, sharpness,
            screenshot, favourite, rating, vector, clutter
        FROM photos LEFT JOIN embeddings ON photo_id = id AND +fingerprint = ?
        WHERE state = 'present' AND {condition} ORDER BY moment, path""",
        current_fingerprint(store),
        *parameters,
    )


def to_capture(photo: Row) -> Capture:
    rating = photo["rating"] or 0
    return Capture(
        id=photo["id"],
        time=photo["moment"],
        position=None if photo["lat"] is None else (photo["lat"], photo["lon"]),
        embedding=photo["vector"] and np.frombuffer(photo["vector"], VECTOR),
        folder=photo["folder"],
        name=os.fsdecode(os.path.basename(photo["path"])),
        day_only=photo["moment"] is not None and bool(photo["weak"]),
        sharpness=photo["sharpness"],
        # A photo that its owner rejected is no more wanted in a story than a receipt is.
        clutter=bool(photo["screenshot"] or photo["clutter"] or rating < 0),
        liked=bool(photo["favourite"]) or rating >= LIKED_RATING,
    )
