"""Choosing the photos that tell an event."""

from collections.abc import Sequence

import numpy as np

from desktop.library.grouping.capture import Capture
from desktop.library.grouping.homes import Home


def choose_streams(event: Sequence[Capture], homes: Sequence[Home] = ()) -> list[list[Capture]]:
    """An event's streams in time order, each of three to five photos; none if it has no story."""
    photos = sorted((c for c in event if not c.clutter), key=lambda c: (c.time or 0, c.name, c.id))
    if len(photos) < 3:
        return []
    return [[photos[round(i)] for i in np.linspace(0, len(photos) - 1, min(5, len(photos)))]]
