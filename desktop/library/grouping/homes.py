"""Where someone lived, and when: the place that they photographed week after week."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from desktop.library.grouping.capture import DAY
from desktop.library.grouping.geometry import Position, centre, km_between, to_points

WEEK = 7 * DAY
TOWN_KM = 25.0
# A home is seen in more weeks of the surrounding year than any other place, and in more weeks
# than a holiday lasts.
HALF_YEAR_WEEKS = 26
FEWEST_WEEKS = 6
LONGEST_ABSENCE_WEEKS = 8


@dataclass(frozen=True, slots=True)
class Outline:
    """A dated event, in brief. Times are as in `Capture`."""

    id: int
    start: float
    end: float
    position: Position | None


@dataclass(frozen=True, slots=True)
class Home:
    position: Position
    start: float
    end: float


def find_homes(events: Sequence[Outline]) -> list[Home]:
    """The homes that a whole library's events show, oldest first. Around a move, two overlap."""
    located = sorted((event for event in events if event.position), key=lambda event: event.start)
    if not located:
        return []
    weeks = np.array([event.start // WEEK for event in located], dtype=int)
    calendar = np.unique(weeks)
    towns = _frequented_towns(to_points(event.position for event in located), weeks)
    if not towns:
        return []
    visits = [np.unique(weeks[town]) for town in towns]
    presence = np.array(  # [town, week]
        [
            seen.searchsorted(calendar + HALF_YEAR_WEEKS, "right")
            - seen.searchsorted(calendar - HALF_YEAR_WEEKS)
            for seen in visits
        ]
    )
    leader = np.where(presence.max(axis=0) >= FEWEST_WEEKS, presence.argmax(axis=0), -1)
    homes = []
    for index in np.unique(leader[leader >= 0]):
        position = centre(located[member].position for member in towns[index])
        assert position
        # Leading says that it was a home; the visits on either side say from when until when.
        led = calendar[leader == index]
        seen = np.union1d(visits[index], led)
        for stay in np.split(seen, np.flatnonzero(np.diff(seen) > LONGEST_ABSENCE_WEEKS) + 1):
            if np.isin(stay, led).any():
                homes.append(Home(position, float(stay[0] * WEEK), float((stay[-1] + 1) * WEEK)))
    return sorted(homes, key=lambda home: home.start)


def km_from_home(points: np.ndarray, times: np.ndarray, homes: Sequence[Home]) -> np.ndarray:
    """How far each point is from the nearest home of its time: NaN if either is unknown."""
    nearest = np.full(len(times), np.nan)
    for home, point in zip(homes, to_points(home.position for home in homes), strict=True):
        then = (home.start <= times) & (times < home.end)
        nearest[then] = np.fmin(nearest[then], km_between(points[then], point))
    return nearest


def _frequented_towns(points: np.ndarray, weeks: np.ndarray) -> list[np.ndarray]:
    """The indices of the points around each busy spot that was seen in enough weeks."""
    cells = np.floor(points / TOWN_KM).astype(int)
    visits, arrivals = np.unique(np.column_stack([cells, weeks]), axis=0, return_index=True)
    _, first, counts = np.unique(visits[:, :3], axis=0, return_index=True, return_counts=True)
    revisited = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 1)]
    free = np.ones(len(points), dtype=bool)
    towns = []
    for seed in arrivals[first[revisited]]:
        if free[seed]:
            town = np.flatnonzero(free & (km_between(points, points[seed]) <= TOWN_KM))
            free[town] = False
            if len(np.unique(weeks[town])) >= FEWEST_WEEKS:
                towns.append(town)
    return towns
