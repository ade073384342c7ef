"""Distances on the globe."""

from collections.abc import Iterable

import numpy as np

Position = tuple[float, float]  # latitude and longitude, in degrees

EARTH_RADIUS_KM = 6371.0


def to_points(positions: Iterable[Position | None]) -> np.ndarray:
    """Points in space [n, 3], in km, where poles and the date line are nothing special.

    A missing position is a row of NaN.
    """
    degrees = np.array([position or (np.nan, np.nan) for position in positions], dtype=float)
    lat, lon = np.radians(degrees.reshape(-1, 2)).T
    ring = np.cos(lat)
    return EARTH_RADIUS_KM * np.stack([ring * np.cos(lon), ring * np.sin(lon), np.sin(lat)], axis=1)


def km_between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The straight line between points: within 0.1% of the way over the ground up to 900 km."""
    return np.linalg.norm(a - b, axis=-1)


def centre(positions: Iterable[Position | None]) -> Position | None:
    """The given position nearest to their median: a real spot, and never a stray fix."""
    known = [position for position in positions if position]
    if len(known) < 3:
        return known[0] if known else None
    points = to_points(known)
    return known[int(km_between(points, np.median(points, axis=0)).argmin())]
