"""Naming a position, offline, as a person would."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

import resources
from desktop.library.reading.record import valid_position

TABLE = Path(resources.__file__).parent / "places" / "towns.npz"
UNITS_PER_DEGREE = 1000

_KM_PER_UNIT = 111.2 / UNITS_PER_DEGREE
# A town is taken for a disc. Larger ones are denser: 600 m of radius for a thousand people,
# 4 km for a hundred thousand, 13 km for two million.
_KM_FOR_ONE_PERSON, _GROWTH = 0.04, 0.4
_LARGEST_RADIUS_KM = 25
# Further than this from the edge of any town, a position has no name.
_REACH_KM = 25
# A town within the disc of one this many times its size is a district of it.
_DISTRICT_RATIO = 2


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    country: str


def place_name(lat: float, lon: float) -> Place | None:
    """The town or city at or near a position, or None in the wilderness and at sea."""
    if not valid_position(lat, lon):
        return None
    return _place_at(round(lat * UNITS_PER_DEGREE), round(lon * UNITS_PER_DEGREE))


class _Towns:
    """Columns with a row for each town, from south to north."""

    def __init__(self) -> None:
        with np.load(TABLE) as table:
            self.lat = np.cumsum(table["lat_steps"], dtype=np.int64)
            self.lon, self.region = table["lon"], table["region"]
            self.population = table["population"]
            self._names, self._countries = table["names"], table["countries"]
        self._breaks = np.append(np.flatnonzero(self._names == ord("\n")), len(self._names))

    def place(self, row: int) -> Place:
        name = self._names[self._breaks[row] + 1 : self._breaks[row + 1]].tobytes().decode()
        return Place(name, str(self._countries[self.region[row]]))

    def around(self, lat: int, lon: int, km: float) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the towns in a square around a position, and how far each is."""
        span, turn = round(km / _KM_PER_UNIT), 360 * UNITS_PER_DEGREE
        first, last = self.lat.searchsorted((lat - span, lat + span))
        squeeze = np.cos(np.radians(lat / UNITS_PER_DEGREE))
        east = np.abs(self.lon[first:last] - lon)
        east = np.minimum(east, turn - east) * squeeze
        rows = np.flatnonzero(east < span)
        return rows + first, np.hypot(east[rows], self.lat[rows + first] - lat) * _KM_PER_UNIT


_towns = cache(_Towns)


@lru_cache(maxsize=4096)
def _place_at(lat: int, lon: int) -> Place | None:
    towns = _towns()
    rows, km = towns.around(lat, lon, _LARGEST_RADIUS_KM + _REACH_KM)
    if not len(rows):
        return None
    people = towns.population[rows]
    radius = np.minimum(_KM_FOR_ONE_PERSON * people**_GROWTH, _LARGEST_RADIUS_KM)
    inside = km <= radius
    if not inside.any():
        outside = km - radius
        nearest = outside.argmin()
        return towns.place(rows[nearest]) if outside[nearest] <= _REACH_KM else None
    # A city's disc can reach over a border. The closest town says which side this is.
    closest = np.where(inside, km, np.inf).argmin()
    cities = inside & (towns.region[rows] == towns.region[rows[closest]])
    largest = np.where(cities, people, 0).argmax()
    is_district = people[largest] >= _DISTRICT_RATIO * people[closest]
    return towns.place(rows[largest if is_district else closest])
