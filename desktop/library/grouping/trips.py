"""Days away from home, gathered into trips."""

from collections.abc import Sequence

import numpy as np

from desktop.library.grouping.capture import DAY, HOUR
from desktop.library.grouping.geometry import to_points
from desktop.library.grouping.homes import Home, Outline, km_from_home

AWAY_KM = 60.0
LONGEST_SILENCE = 4 * DAY  # under the five days between two weekends away
DAWN = 4 * HOUR  # a night past midnight belongs to the day before


def gather_trips(events: Sequence[Outline], homes: Sequence[Home]) -> list[list[int]]:
    """The ids of each trip's events, in time order. A day's outing is not a trip.

    An event with no position is part of a trip when it lies between two that are.
    """
    events = sorted(events, key=lambda event: (event.start, event.id))
    starts = np.array([event.start for event in events])
    distances = km_from_home(to_points(event.position for event in events), starts, homes)
    spans: list[list[int]] = []  # the first and last index of each time away
    travelling = False
    for index in np.flatnonzero(~np.isnan(distances)).tolist():
        away = distances[index] > AWAY_KM
        if away and travelling and starts[index] - events[spans[-1][1]].end <= LONGEST_SILENCE:
            spans[-1][1] = index
        elif away:
            spans.append([index, index])
        travelling = away
    return [
        [event.id for event in events[first : last + 1]]
        for first, last in spans
        if (events[last].end - DAWN) // DAY > (events[first].start - DAWN) // DAY
    ]
