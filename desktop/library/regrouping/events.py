"""Putting photos in events, one run at a time.

A run is the photos between two pauses that grouping never looks across, or a folder's undated
photos. Grouping a run alone gives what grouping the whole library would.
"""

from bisect import bisect_left
from collections import defaultdict
from contextlib import closing

from desktop.library.grouping import LONGEST_PAUSE, split_events
from desktop.library.regrouping.captures import read_photos, to_capture
from desktop.library.regrouping.inheritance import inherit
from desktop.library.store import IDS, Row, Store, ids
from desktop.library.summaries import refresh_events


def regroup_next_run(store: Store) -> bool:
    """Regroup the newest run that needs it. False if none does."""
    seed = store.row(
        "SELECT id, moment, folder FROM photos WHERE dirty ORDER BY moment DESC LIMIT 1"
    )
    if seed is None:
        return False
    if seed["moment"] is None:
        photos = read_photos(store, "+moment IS NULL AND folder = ?", seed["folder"])
    else:
        first = _edge(store, "moment <= ? ORDER BY moment DESC", seed["moment"])
        last = _edge(store, "moment >= ? ORDER BY moment", seed["moment"])
        photos = read_photos(store, "moment BETWEEN ? AND ?", first, last)
    _regroup(store, {photo["id"]: photo for photo in photos})
    settled = ids([seed["id"], *(photo["id"] for photo in photos)])
    store.run(f"UPDATE photos SET dirty = 0 WHERE id IN {IDS} AND dirty", settled)
    return True


def _edge(store: Store, direction: str, edge: float) -> float:
    sql = f"SELECT moment FROM photos WHERE state = 'present' AND {direction}"
    with closing(store.run(sql, edge)) as moments:
        for (moment,) in moments:
            if abs(moment - edge) > LONGEST_PAUSE:
                break
            edge = moment
    return edge


def _regroup(store: Store, photos: dict[int, Row]) -> None:
    before = {photo["event_id"] for photo in photos.values()} - {None}
    locked = set(store.column(f"SELECT id FROM events WHERE locked AND id IN {IDS}", ids(before)))
    after: dict[int, int] = {}
    groups = []
    for event in split_events([to_capture(photo) for photo in photos.values()]):
        members = [photos[capture.id] for capture in event]
        after |= _join_locked(members, locked)
        groups.append([photo["id"] for photo in members if photo["id"] not in after])
    groups = _keep_stories_whole(store, [group for group in groups if group], photos)

    # An event that now reaches into another run leaves its id to the run that is regrouped last.
    reaching = store.column(
        f"""SELECT DISTINCT event_id FROM photos
        WHERE event_id IN {IDS} AND +state = 'present' AND id NOT IN {IDS}""",
        ids(before),
        ids(photos),
    )
    free = before.difference(reaching)
    olds = [
        [photos[i]["event_id"] for i in group if photos[i]["event_id"] in free] for group in groups
    ]
    for group, event_id in zip(groups, inherit(olds), strict=True):
        after |= dict.fromkeys(group, event_id or store.insert("events", {"stale": True}))
    store.run_many(
        "UPDATE photos SET event_id = ? WHERE id = ?",
        [(event_id, i) for i, event_id in after.items() if event_id != photos[i]["event_id"]],
    )
    refresh_events(store, before | set(after.values()))


def _join_locked(members: list[Row], locked: set[int]) -> dict[int, int]:
    """Photos stay in an event that the user touched, and new ones join the nearest such event."""
    anchors = [index for index, photo in enumerate(members) if photo["event_id"] in locked]
    joined = {members[index]["id"]: members[index]["event_id"] for index in anchors}
    for index, photo in enumerate(members):
        if anchors and photo["event_id"] is None:
            next_anchor = bisect_left(anchors, index)
            beside = [members[i] for i in anchors[max(0, next_anchor - 1) : next_anchor + 1]]
            time = photo["moment"] or 0
            nearest = min(beside, key=lambda anchor: abs((anchor["moment"] or 0) - time))
            joined[photo["id"]] = nearest["event_id"]
    return joined


def _keep_stories_whole(
    store: Store, groups: list[list[int]], photos: dict[int, Row]
) -> list[list[int]]:
    """Join the groups that would cut through a story, and those between them."""
    group_of = {photo_id: index for index, group in enumerate(groups) for photo_id in group}
    spans = defaultdict(list)
    for stream_id, photo_id in store.rows(
        f"""SELECT stream_id, photo_id FROM lines JOIN streams ON streams.id = stream_id
        WHERE photo_id IN {IDS} AND chosen AND kept AND NOT dismissed""",
        ids(group_of),
    ):
        if (event_id := photos[photo_id]["event_id"]) is not None:
            spans[stream_id, event_id].append(group_of[photo_id])
    tied = {index for span in spans.values() for index in range(min(span) + 1, max(span) + 1)}
    whole: list[list[int]] = []
    for index, group in enumerate(groups):
        if index in tied:
            whole[-1] += group
        else:
            whole.append(group)
    return whole
