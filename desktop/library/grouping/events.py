"""Splitting photos into events."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from math import dist

from desktop.library.grouping.boundaries import SHORTEST_PAUSE, cut_into_events
from desktop.library.grouping.capture import DAY, HOUR, Capture, in_order
from desktop.library.grouping.geometry import to_points

# Photos further apart than a poor fix and a fast drive explain were not taken on one outing.
POOR_FIX_KM = 50.0
FAST_KM_PER_HOUR = 150.0
FEWEST_FIXES = 3  # fewer are stray fixes, or the view from a plane
MOST_PARTIES = 8


def split_events(
    captures: Iterable[Capture], context: Iterable[Capture] = ()
) -> list[list[Capture]]:
    """Every photo in exactly one event: dated events in time order, then one per undated folder.

    No event spans a pause above `LONGEST_PAUSE`, so a library can be split a window at a time,
    between such pauses. `context` is the photos within `REACH` outside the window: they are not
    grouped, but they show the photographer's habits.
    """
    folders: dict[object, list[Capture]] = defaultdict(list)
    days: dict[float, list[Capture]] = defaultdict(list)
    photos: list[Capture] = []
    clutter: list[Capture] = []
    for capture in in_order(captures):
        if capture.time is None:
            folders[capture.folder].append(capture)
        elif capture.day_only:
            days[capture.time // DAY].append(capture)
        else:
            (clutter if capture.clutter else photos).append(capture)
    around = in_order(c for c in context if not (c.time is None or c.day_only or c.clutter))
    outings = cut_into_events(photos, around)
    left_over = _absorb(outings, clutter)
    events = [party for outing in outings for party in _parties(outing)]
    events += [*cut_into_events(left_over, []), *days.values()]
    events.sort(key=lambda event: (event[0].seconds, event[0].id))
    return [*events, *folders.values()]


def _absorb(events: list[list[Capture]], clutter: list[Capture]) -> list[Capture]:
    """Add clutter to the events that it was taken during, and return the rest.

    It comes last so that a screenshot neither joins two events nor looks like a change of scene.
    """
    starts = [event[0].seconds - SHORTEST_PAUSE for event in events]
    ends = [event[-1].seconds + SHORTEST_PAUSE for event in events]
    grown, left_over = set(), []
    for capture in clutter:
        index = bisect(starts, capture.seconds) - 1
        if index >= 0 and capture.seconds <= ends[index]:
            events[index].append(capture)
            grown.add(index)
        else:
            left_over.append(capture)
    for index in grown:
        events[index] = in_order(events[index])
    return left_over


def _parties(event: list[Capture]) -> list[list[Capture]]:
    """Part what was taken at one time in different towns, as by a family's two phones."""
    tracks = [track for track in _tracks(event) if len(track) >= FEWEST_FIXES]
    if len(tracks) < 2:
        return [event]
    party_of = {capture.id: party for party, track in enumerate(tracks) for capture in track}
    anchors = [capture for capture in event if capture.id in party_of]
    times = [anchor.seconds for anchor in anchors]
    parties: list[list[Capture]] = [[] for _ in tracks]
    for capture in event:
        anchor = capture
        if capture.id not in party_of:
            after = bisect(times, capture.seconds)
            neighbours = anchors[max(after - 1, 0) : after + 1]
            _, anchor = min(
                ((abs(other.seconds - capture.seconds), other) for other in neighbours),
                key=lambda pair: pair[0],
            )
        parties[party_of[anchor.id]].append(capture)
    return parties


def _tracks(event: list[Capture]) -> list[list[Capture]]:
    """The located photos, each following the nearest one that it could have been reached from."""
    located = [capture for capture in event if capture.position]
    if len(located) < 2 * FEWEST_FIXES:
        return [located]
    tracks: list[list[Capture]] = []
    heads: list[list[float]] = []
    for capture, point in zip(
        located, to_points(c.position for c in located).tolist(), strict=True
    ):
        reachable = [
            (km, index)
            for index in range(max(len(tracks) - MOST_PARTIES, 0), len(tracks))
            if (km := dist(point, heads[index]))
            <= POOR_FIX_KM + FAST_KM_PER_HOUR * (capture.seconds - tracks[index][-1].seconds) / HOUR
        ]
        if reachable:
            _, index = min(reachable)
            tracks[index].append(capture)
            heads[index] = point
        else:
            tracks.append([capture])
            heads.append(point)
    return tracks
