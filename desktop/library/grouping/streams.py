"""Whether an event has a story, how many chapters it has, and the photos that tell each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from desktop.library.grouping.capture import HOUR, MINUTE, Capture, in_order
from desktop.library.grouping.geometry import centre, to_points
from desktop.library.grouping.homes import TOWN_KM, Home, km_from_home
from desktop.library.grouping.picking import STREAM_LENGTH, best_of_bursts, pick

SHORTEST_STREAM = 3


@dataclass(frozen=True)
class _Bar:
    """What lifts photos above everyday snaps: three moments close together, or many photos."""

    moment: float  # photos less than this apart are tries at one moment
    span: float  # for the three moments
    photos: int  # or so many in one moment


AWAY = _Bar(moment=0, span=3 * HOUR, photos=SHORTEST_STREAM)
ANYWHERE = _Bar(moment=MINUTE, span=3 * HOUR, photos=STREAM_LENGTH)
HOME_TOWN = _Bar(moment=2 * MINUTE, span=HOUR, photos=7)  # where every day has a photo or two
MANY_MOMENTS = 7  # an occasion, however slowly they came

PHOTOS_PER_CHAPTER = 20  # one more chapter takes this many photos and an hour
PHOTOS_PER_BUSY_CHAPTER = 60  # or this many in any time
MOST_CHAPTERS = 8


def choose_streams(event: Sequence[Capture], homes: Sequence[Home] = ()) -> list[list[Capture]]:
    """An event's streams in time order, each of three to five photos; none if it has no story."""
    if len(event) < SHORTEST_STREAM:
        return []
    photos = best_of_bursts(in_order(capture for capture in event if not capture.clutter))
    if len(photos) < SHORTEST_STREAM:
        return []
    times = np.array([photo.seconds for photo in photos])
    if times[0] < times[-1] and _is_everyday(times, _bar(photos, homes)):
        return []
    return [pick(photos[first:end]) for first, end in pairwise(_chapter_edges(times))]


def _bar(photos: list[Capture], homes: Sequence[Home]) -> _Bar:
    if not homes:
        return ANYWHERE
    spot = to_points([centre(photo.position for photo in photos)])
    (km,) = km_from_home(spot, np.array([photos[0].seconds]), homes)
    if np.isnan(km):
        return ANYWHERE
    return HOME_TOWN if km <= TOWN_KM else AWAY


def _is_everyday(times: np.ndarray, bar: _Bar) -> bool:
    firsts = np.flatnonzero(np.diff(times, prepend=-np.inf) >= bar.moment)
    moments = times[firsts]
    return not (
        len(moments) >= MANY_MOMENTS
        or (moments[SHORTEST_STREAM - 1 :] - moments[: 1 - SHORTEST_STREAM] <= bar.span).any()
        or np.diff(firsts, append=len(times)).max() >= bar.photos
    )


def _chapter_edges(times: np.ndarray) -> list[int]:
    """Chapters of about equal size, each edge moved to the longest pause near it."""
    count, hours = len(times), int((times[-1] - times[0]) // HOUR)
    more = max(min(count // PHOTOS_PER_CHAPTER, hours), count // PHOTOS_PER_BUSY_CHAPTER)
    chapters = min(1 + more, MOST_CHAPTERS)
    slack = count // chapters // 3
    shifts = np.array(sorted(range(-slack, slack + 1), key=abs))  # in a tie, the least
    edges = [0]
    for chapter in range(1, chapters):
        near = chapter * count // chapters + shifts
        near = near[near >= edges[-1] + STREAM_LENGTH]
        edges.append(int(near[(times[near] - times[near - 1]).argmax()]))
    return [*edges, count]
