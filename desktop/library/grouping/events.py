"""Splitting photos into events."""

from collections.abc import Iterable

from desktop.library.grouping.capture import HOUR, Capture

LONGEST_PAUSE = 12 * HOUR


def split_events(captures: Iterable[Capture]) -> list[list[Capture]]:
    """Every photo in exactly one event: dated events in time order, then one per undated folder."""
    events: list[list[Capture]] = []
    folders: dict[object, list[Capture]] = {}
    last = float("-inf")
    for capture in sorted(captures, key=lambda c: (c.time or 0, c.name, c.id)):
        if capture.time is None:
            folders.setdefault(capture.folder, []).append(capture)
            continue
        if capture.time - last > 3 * HOUR:
            events.append([])
        events[-1].append(capture)
        last = capture.time
    return events + list(folders.values())
