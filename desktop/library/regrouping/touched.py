"""Bending a fresh grouping around the events that the user touched, and around stories."""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise

from desktop.library.grouping import LONGEST_PAUSE
from desktop.library.store import IDS, Row, Store, ids


def join_locked(members: list[Row], locked: set[int]) -> dict[int, int]:
    """Of one group in time order, the photos that belong to a locked event, and which.

    They stay in theirs, and a new photo joins that of the nearest one.
    """
    anchors = [index for index, photo in enumerate(members) if photo["event_id"] in locked]
    joined = {members[index]["id"]: members[index]["event_id"] for index in anchors}
    for index, photo in enumerate(members):
        if anchors and photo["event_id"] is None:
            next_anchor = bisect_left(anchors, index)
            beside = [members[i] for i in anchors[max(0, next_anchor - 1) : next_anchor + 1]]
            nearest = min(beside, key=lambda anchor: abs(_time(anchor) - _time(photo)))
            joined[photo["id"]] = nearest["event_id"]
    return joined


def chosen_for_kept_streams(store: Store, photo_ids: list[int]) -> list[list[int]]:
    """For each stream that regrouping must leave alone, those of these photos chosen for it."""
    streams = defaultdict(list)
    for stream_id, photo_id in store.rows(
        f"""SELECT stream_id, photo_id FROM lines CROSS JOIN streams ON streams.id = stream_id
        WHERE photo_id IN {IDS} AND chosen AND kept""",
        ids(photo_ids),
    ):
        streams[stream_id].append(photo_id)
    return list(streams.values())


def keep_stories_whole(store: Store, groups: list[list[Row]]) -> list[list[Row]]:
    """Join the groups that would cut an event in the middle of one of its stories."""
    group_of = {photo["id"]: index for index, group in enumerate(groups) for photo in group}
    photos = {photo["id"]: photo for group in groups for photo in group}
    old_events = defaultdict(list)
    for photo in sorted(photos.values(), key=_time):
        old_events[photo["event_id"]].append(photo)
    leaders = list(range(len(groups)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            index = leaders[index]
        return index

    for story in chosen_for_kept_streams(store, list(photos)):
        if len({group_of[photo_id] for photo_id in story}) == 1:
            continue
        for event_id in {photos[photo_id]["event_id"] for photo_id in story} - {None}:
            times = [_time(photos[i]) for i in story if photos[i]["event_id"] == event_id]
            told = [p for p in old_events[event_id] if min(times) <= _time(p) <= max(times)]
            for one, other in pairwise(told):
                if _time(other) - _time(one) <= LONGEST_PAUSE:
                    leaders[leader(group_of[other["id"]])] = leader(group_of[one["id"]])
    whole: dict[int, list[Row]] = defaultdict(list)
    for index, group in enumerate(groups):
        whole[leader(index)] += group
    return list(whole.values())


def _time(photo: Row) -> float:
    return photo["moment"] or 0.0
