"""What grouping knows about a photo."""

from dataclasses import dataclass, field

import numpy as np

from desktop.library.grouping.geometry import Position

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR


@dataclass(frozen=True, slots=True)
class Capture:
    """One photo. Embeddings that are passed in one call must come from one model."""

    id: int
    time: float | None  # local wall-clock seconds since 1970; None when undated
    position: Position | None = None
    embedding: np.ndarray | None = field(default=None, compare=False, repr=False)  # unit length
    folder: str | bytes | int = ""  # undated photos that share it form one event
    name: str = ""  # the file's name, which orders photos that the clock does not
    day_only: bool = False  # the date is known, the time of day is not
    sharpness: float | None = None  # higher is sharper; only ratios matter
    clutter: bool = False  # a screenshot, a receipt or a document
    liked: bool = False  # a favourite, or rated highly
