"""What grouping knows about a photo."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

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

    @property
    def seconds(self) -> float:
        """The time, for sums: the undated all share one."""
        return self.time or 0.0


def in_order(captures: Iterable[Capture]) -> list[Capture]:
    """By time, and then by name with its numbers read as numbers: scan9 comes before scan10."""
    by_time = attrgetter("seconds")
    ordered = []
    for _, together in groupby(sorted(captures, key=by_time), key=by_time):
        tied = list(together)
        ordered += sorted(tied, key=_by_name) if len(tied) > 1 else tied
    return ordered


def split_at_pauses(captures: Iterable[Capture], longer_than: float) -> list[list[Capture]]:
    """Cut photos that are in time order wherever the camera rested for more than so long."""
    groups: list[list[Capture]] = []
    last = -np.inf
    for capture in captures:
        if capture.seconds - last > longer_than:
            groups.append([])
        groups[-1].append(capture)
        last = capture.seconds
    return groups


def _by_name(capture: Capture) -> tuple[str, int]:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), capture.name.casefold()), capture.id
