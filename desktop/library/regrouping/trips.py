"""Finding homes and trips from the events' summaries, which is cheap enough to do for them all."""

import math

import numpy as np

from desktop.library.grouping import Home, Outline, find_homes, gather_trips
from desktop.library.grouping.geometry import to_points
from desktop.library.grouping.homes import km_from_home
from desktop.library.regrouping.inheritance import inherit
from desktop.library.store import Store

TOUCHED = "(name NOT NULL OR hint != '')"


def read_homes(store: Store) -> list[Home]:
    return find_homes(_outlines(store))


def regroup_trips(store: Store) -> list[Home]:
    outlines = _outlines(store)
    homes = find_homes(outlines)
    _notice_new_homes(store, outlines, homes)

    before = store.mapping("SELECT id, trip_id FROM events WHERE trip_id NOT NULL")
    touched = set(store.column(f"SELECT id FROM trips WHERE {TOUCHED}"))
    # A trip that the user named keeps its events. One from a backup starts from its anchor's.
    after = {event_id: trip_id for event_id, trip_id in before.items() if trip_id in touched}
    for event_id, trip_id in store.rows(
        "SELECT event_id, trips.id FROM trips JOIN photos ON photos.id = anchor_id"
        " WHERE event_id NOT NULL"
    ):
        if trip_id in touched:
            after.setdefault(event_id, trip_id)
    free = []
    for trip in gather_trips(outlines, homes):
        if (trip_id := next((after[e] for e in trip if e in after), None)) is None:
            free.append(trip)
        else:
            for event_id in trip:
                trip_id = after.setdefault(event_id, trip_id)
    heirs = inherit([[before.get(event_id) for event_id in trip] for trip in free])
    for trip, heir in zip(free, heirs, strict=True):
        after |= dict.fromkeys(trip, heir or store.insert("trips", {"name": None}))

    store.run_many(
        "UPDATE events SET trip_id = ? WHERE id = ?",
        [(after.get(e), e) for e in before | after if after.get(e) != before.get(e)],
    )
    store.run(
        f"""DELETE FROM trips WHERE NOT {TOUCHED}
        AND NOT EXISTS (SELECT 1 FROM events WHERE trip_id = trips.id)"""
    )
    return homes


def _outlines(store: Store) -> list[Outline]:
    return [
        Outline(event_id, start, end, None if lat is None else (lat, lon))
        for event_id, start, end, lat, lon in store.rows(
            "SELECT id, start, end, lat, lon FROM events WHERE dated"
        )
    ]


def _notice_new_homes(store: Store, outlines: list[Outline], homes: list[Home]) -> None:
    """What deserves a story depends on where home was, which shows only as photos come in."""
    points = to_points(outline.position for outline in outlines)
    distances = km_from_home(points, np.array([outline.start for outline in outlines]), homes)
    known = store.mapping("SELECT id, km_from_home FROM events")
    changed = []
    for outline, km in zip(outlines, distances.tolist(), strict=True):
        now, then = None if math.isnan(km) else round(km), known[outline.id]
        if (now is None) != (then is None) or (now is not None and abs(now - then) > 1 + now / 10):
            changed.append((now, outline.id))
    store.run_many("UPDATE events SET km_from_home = ?, stale = 1 WHERE id = ?", changed)
