"""Keeping events' cards, and streams' events, in step with their photos.

Call these in the transaction that changes the photos, so that no reader sees them disagree.
"""

from collections.abc import Iterable

from desktop.library.grouping import centre
from desktop.library.store import IDS, Row, Store, ids
from desktop.library.values import commonest


def refresh_around(store: Store, photo_ids: Iterable[int], *, regroup: bool = False) -> list[int]:
    """Refresh the events of these photos and return their ids. `regroup` queues them for that."""
    photos = ids(photo_ids)
    events = store.column(
        f"SELECT DISTINCT event_id FROM photos WHERE id IN {IDS} AND event_id NOT NULL", photos
    )
    if regroup:
        store.run(
            f"UPDATE photos SET dirty = state = 'present' WHERE id IN {IDS} OR event_id IN {IDS}",
            photos,
            ids(events),
        )
    refresh_events(store, events)
    return events


def refresh_events(store: Store, event_ids: Iterable[int]) -> None:
    event_ids = list(event_ids)
    streams = store.column(
        f"""SELECT stream_id FROM lines JOIN photos ON photos.id = photo_id
        WHERE event_id IN {IDS} UNION SELECT id FROM streams WHERE event_id IN {IDS}""",
        *[ids(event_ids)] * 2,
    )
    place_streams(store, streams)
    for event_id in event_ids:
        photos = store.rows(
            """SELECT id, shown, time, moment, lat, lon, place, favourite, rating, sharpness,
                screenshot OR EXISTS (
                    SELECT 1 FROM embeddings WHERE photo_id = photos.id AND clutter
                ) AS clutter
            FROM photos WHERE event_id = ? ORDER BY moment, path""",
            event_id,
        )
        store.update("events", event_id, _summary([photo for photo in photos if photo["shown"]]))
        if not photos:
            store.run("DELETE FROM events WHERE id = ? AND name IS NULL", event_id)
    store.run("DELETE FROM streams WHERE event_id IS NULL AND NOT kept")


def place_streams(store: Store, stream_ids: Iterable[int]) -> None:
    """A stream belongs to the event that holds most of its photos."""
    store.run(
        f"""UPDATE streams SET event_id = (
            SELECT photos.event_id FROM lines JOIN photos ON photos.id = photo_id
            WHERE stream_id = streams.id AND position NOT NULL AND photos.event_id NOT NULL
            GROUP BY photos.event_id ORDER BY sum(shown) DESC, min(position) LIMIT 1
        ) WHERE id IN {IDS}""",
        ids(stream_ids),
    )


def _summary(photos: list[Row]) -> dict[str, object]:
    moments = [photo["moment"] for photo in photos if photo["moment"] is not None]
    times = moments or [photo["time"] for photo in photos if photo["time"] is not None]
    lat, lon = centre((p["lat"], p["lon"]) for p in photos if p["lat"] is not None) or (None, None)
    return {
        "stale": True,
        "photo_count": len(photos),
        "start": min(times, default=None),
        "end": max(times, default=None),
        "dated": bool(moments),
        "lat": lat,
        "lon": lon,
        "place": commonest(photo["place"] for photo in photos),
        "cover_id": _cover(photos) if photos else None,
    }


def _cover(photos: list[Row]) -> int:
    """The best liked photo nearest to the middle, passing over blurred ones.

    Sharpness only vetoes, so that covers hardly change as thumbnails arrive.
    """
    blurred = max(photo["sharpness"] or 0 for photo in photos) * 0.6

    def appeal(index: int) -> tuple[float, ...]:
        photo = photos[index]
        sharp = photo["sharpness"] is None or photo["sharpness"] >= blurred
        central = -abs(index - len(photos) // 2)
        return photo["favourite"], not photo["clutter"], photo["rating"] or 0, sharp, central

    return photos[max(range(len(photos)), key=appeal)]["id"]
