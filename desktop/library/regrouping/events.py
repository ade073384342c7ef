"""Putting photos in events, a window of time or a folder's undated photos at once.

A change is felt up to `REACH` away, and no event spans a pause above `LONGEST_PAUSE`. So a window
of that reach, widened to such pauses, gives what grouping the whole library would.
"""

import math
from collections import Counter
from contextlib import closing

from desktop.library.grouping import LONGEST_PAUSE, REACH, split_events
from desktop.library.regrouping.captures import read_photos, to_capture
from desktop.library.regrouping.inheritance import inherit
from desktop.library.regrouping.touched import join_locked, keep_stories_whole
from desktop.library.store import IDS, Row, Store, ids
from desktop.library.summaries import refresh_events

_WINDOW_PHOTOS = 1000  # and those within reach of them
_DATED = "FROM photos WHERE state = 'present' AND moment"


def regroup_next_window(store: Store) -> bool:
    """Regroup around the newest photos that need it. False if none does."""
    seed = store.row(
        "SELECT id, moment, folder FROM photos WHERE dirty ORDER BY moment DESC LIMIT 1"
    )
    if seed is None:
        return False
    if (newest := seed["moment"]) is None:
        photos, context = read_photos(store, "+moment IS NULL AND folder = ?", seed["folder"]), []
        settled = [photo for photo in photos if photo["dirty"]]
    else:
        oldest = store.value(
            f"""SELECT coalesce(min(moment), ?) FROM (
                SELECT moment, dirty {_DATED} <= ? ORDER BY moment DESC LIMIT {_WINDOW_PHOTOS}
            ) WHERE dirty""",
            *[newest] * 2,
        )
        first, last = _widen(store, oldest, newest)
        around = read_photos(store, "moment BETWEEN ? AND ?", *_widen(store, first, last))
        photos = [photo for photo in around if first <= photo["moment"] <= last]
        context = [photo for photo in around if not first <= photo["moment"] <= last]
        # A photo is settled once all that it can be felt by has been regrouped.
        outside = store.value(f"SELECT max(moment) {_DATED} < ?", first)
        felt_outside = -math.inf if outside is None else outside + REACH + LONGEST_PAUSE
        settled = [photo for photo in photos if photo["dirty"] and photo["moment"] > felt_outside]
    changed = _assign(store, {photo["id"]: photo for photo in photos}, context)
    done = ids([seed["id"], *(photo["id"] for photo in settled)])
    store.run(f"UPDATE photos SET dirty = 0 WHERE id IN {IDS}", done)
    refresh_events(store, (changed | {photo["event_id"] for photo in settled}) - {None})
    return True


def _widen(store: Store, first: float, last: float) -> tuple[float, float]:
    return (
        _edge(store, "<= ? ORDER BY moment DESC", first - REACH - LONGEST_PAUSE),
        _edge(store, ">= ? ORDER BY moment", last + REACH + LONGEST_PAUSE),
    )


def _edge(store: Store, onwards: str, edge: float) -> float:
    with closing(store.run(f"SELECT moment {_DATED} {onwards}", edge)) as moments:
        for (moment,) in moments:
            if abs(moment - edge) > LONGEST_PAUSE:
                break
            edge = moment
    return edge


def _assign(store: Store, photos: dict[int, Row], context: list[Row]) -> set[int]:
    """Give each photo its event, and return the events that gained or lost one."""
    before = Counter(photo["event_id"] for photo in photos.values() if photo["event_id"])
    locked = set(store.column(f"SELECT id FROM events WHERE locked AND id IN {IDS}", ids(before)))
    after: dict[int, int] = {}
    groups = []
    for event in split_events(map(to_capture, photos.values()), map(to_capture, context)):
        members = [photos[capture.id] for capture in event]
        after |= join_locked(members, locked)
        groups.append([photo for photo in members if photo["id"] not in after])
    groups = keep_stories_whole(store, [group for group in groups if group])

    free, evicted = _claim(store, {e: n for e, n in before.items() if e not in locked}, photos)
    heirs = inherit([[p["event_id"] for p in group if p["event_id"] in free] for group in groups])
    for group, heir in zip(groups, heirs, strict=True):
        event_id = heir or store.insert("events", {"stale": True})
        after |= {photo["id"]: event_id for photo in group}
    moved = [(event, key) for key, event in after.items() if event != photos[key]["event_id"]]
    store.run_many("UPDATE photos SET event_id = ? WHERE id = ?", moved)
    return evicted | {e for event, key in moved for e in (event, photos[key]["event_id"]) if e}


def _claim(store: Store, here: dict[int, int], photos: dict[int, Row]) -> tuple[set[int], set[int]]:
    """The events whose ids are this window's to give, and those of them that lost photos.

    Redated or moved photos can leave an event partly elsewhere. The larger part keeps the id.
    """
    outside = f"event_id IN {IDS} AND +state = 'present' AND id NOT IN {IDS}"
    elsewhere = store.mapping(
        f"SELECT event_id, count(*) FROM photos WHERE {outside} GROUP BY event_id",
        ids(here),
        ids(photos),
    )
    free = {event_id for event_id, count in here.items() if count >= elsewhere.get(event_id, 0)}
    if evicted := free.intersection(elsewhere):
        sql = f"UPDATE photos SET event_id = NULL, dirty = 1 WHERE {outside}"
        store.run(sql, ids(evicted), ids(photos))
    return free, evicted
