"""Days away from home."""

from collections import Counter
from itertools import groupby

from desktop.library.records import Trip
from desktop.library.store import Store
from desktop.library.values import checked, to_time


def touch_trip(store: Store, trip_id: int, **values: object) -> None:
    """Store the user's words for a trip, tied to one of its photos so that a backup finds it."""
    with store.editing():
        store.require("trips", "trip", trip_id)
        anchor = store.value(
            "SELECT cover_id FROM events WHERE trip_id = ? ORDER BY photo_count DESC", trip_id
        )
        store.update("trips", trip_id, values | ({"anchor_id": anchor} if anchor else {}))


class Trips:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Trip]:
        """Newest first."""
        rows = self._store.rows(
            """SELECT trip_id, trips.name, events.id, start, end, place, photo_count
            FROM events JOIN trips ON trips.id = trip_id WHERE dated ORDER BY trip_id, start"""
        )
        trips = []
        for (trip_id, name), group in groupby(rows, key=lambda row: (row[0], row[1])):
            events = list(group)
            places: Counter[str] = Counter()
            for event in events:
                places[event["place"]] += event["photo_count"]
            trips.append(
                Trip(
                    id=trip_id,
                    name=name,
                    places=tuple(place for place, _ in places.most_common() if place),
                    start=to_time(events[0]["start"]),
                    end=to_time(max(event["end"] for event in events)),
                    event_ids=tuple(event["id"] for event in events),
                )
            )
        return sorted(trips, key=lambda trip: trip.start, reverse=True)

    def rename(self, trip_id: int, name: str | None) -> None:
        touch_trip(self._store, trip_id, name=checked(name or "", "A name") or None)
