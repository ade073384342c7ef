"""Choosing an event's streams again, around those that have a story or that the user touched."""

from collections.abc import Sequence

from desktop.library.grouping import Home, choose_streams
from desktop.library.regrouping.captures import read_photos, to_capture
from desktop.library.regrouping.inheritance import inherit
from desktop.library.regrouping.touched import chosen_for_kept_streams
from desktop.library.store import Store

_FEWEST_PHOTOS = 3


def choose_again(store: Store, event_id: int, homes: Sequence[Home]) -> None:
    photos = read_photos(store, "event_id = ?", event_id)
    told = _told(store, [photo["id"] for photo in photos])
    shown = [to_capture(photo) for photo in photos if not photo["hidden"]]
    wanted = []
    for choice in choose_streams(shown, homes) if shown else []:
        fresh = [capture.id for capture in choice if capture.id not in told]
        # More than a touch of overlap would be the same story twice.
        if len(fresh) == len(choice) or len(fresh) == len(choice) - 1 > _FEWEST_PHOTOS:
            wanted.append(fresh)

    old: dict[int, list[int]] = {
        stream_id: store.column(
            "SELECT photo_id FROM lines WHERE stream_id = ? ORDER BY position", stream_id
        )
        for stream_id in store.column(
            "SELECT id FROM streams WHERE event_id = ? AND NOT kept", event_id
        )
    }
    stream_of = {photo_id: stream_id for stream_id in old for photo_id in old[stream_id]}
    heirs = inherit([[stream_of.get(photo_id) for photo_id in stream] for stream in wanted])
    spare = [stream_id for stream_id in old if stream_id not in heirs]
    for stream, heir in zip(wanted, heirs, strict=True):
        stream_id = heir or (
            spare.pop(0) if spare else store.insert("streams", {"event_id": event_id})
        )
        if stream != old.get(stream_id):
            store.run("DELETE FROM lines WHERE stream_id = ?", stream_id)
            store.run_many(
                "INSERT INTO lines (stream_id, photo_id, position, chosen) VALUES (?, ?, ?, 1)",
                [(stream_id, photo_id, position) for position, photo_id in enumerate(stream)],
            )
    store.run_many("DELETE FROM streams WHERE id = ?", [(stream_id,) for stream_id in spare])
    store.update("events", event_id, {"stale": False})


def _told(store: Store, photo_ids: list[int]) -> set[int]:
    """The photos from the first to the last that was chosen for each kept stream."""
    index_of = {photo_id: index for index, photo_id in enumerate(photo_ids)}
    spans = [[index_of[i] for i in stream] for stream in chosen_for_kept_streams(store, photo_ids)]
    return {i for span in spans for i in photo_ids[min(span) : max(span) + 1]}
