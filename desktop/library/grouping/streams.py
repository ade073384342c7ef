"""Whether an event has a story, how many chapters it has, and the photos that tell each."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from desktop.library.grouping.capture import HOUR, MINUTE, Capture, in_order
from desktop.library.grouping.geometry import centre, to_points
from desktop.library.grouping.homes import TOWN_KM, Home, km_from_home
from desktop.library.grouping.picking import STREAM_LENGTH, best_of_bursts, pick

SHORTEST_STREAM = 3
OUTING_SPAN = 3 * HOUR  # photos any thinner than a short stream in this time are scattered
HOME_SPAN = HOUR  # the same in the home town, where every day has a photo or two
SHORTEST_OCCASION = 5 * MINUTE  # at home, less than this is a few tries at one picture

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
    if times[0] < times[-1] and _is_everyday(photos, times, homes):
        return []
    return [pick(photos[first:end]) for first, end in pairwise(_chapter_edges(times))]


def _is_everyday(photos: list[Capture], times: np.ndarray, homes: Sequence[Home]) -> bool:
    def some_within(count: int, span: float) -> bool:
        return bool((times[count - 1 :] - times[: max(len(times) - count + 1, 0)] <= span).any())

    if homes:
        spot = to_points([centre(photo.position for photo in photos)])
        if km_from_home(spot, times[:1], homes)[0] <= TOWN_KM:
            brief = times[-1] - times[0] < SHORTEST_OCCASION and len(times) < 2 * STREAM_LENGTH
            close = some_within(SHORTEST_STREAM, HOME_SPAN) or some_within(
                STREAM_LENGTH, OUTING_SPAN
            )
            return brief or not close
    return not some_within(SHORTEST_STREAM, OUTING_SPAN)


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
