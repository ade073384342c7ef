from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop.library.grouping import split_events
from desktop.library.regrouping import events
from desktop.library.regrouping.captures import read_photos, to_capture
from desktop.library.regrouping.inheritance import inherit
from tests.albums import grouping, make_album, write_all
from tests.pictures import make_photo
from tests.simulated_photos import TRAVELLERS, trip


def test_windows_give_what_grouping_the_whole_library_would(library, monkeypatch):
    monkeypatch.setattr(events, "_WINDOW_PHOTOS", 60)
    captures, store = trip(TRAVELLERS["quick stops"], days=45).captures, library._store
    for part in (captures[:300], captures[340:], captures[300:340]):
        with store.writing():
            photo = {"state": "present", "file_source": "exif"}
            keys = [store.insert("photos", photo | {"file_time": c.time}) for c in part]
        library.embeddings.store(keys, [capture.embedding for capture in part], "model")
        library.events.regroup()
    whole = split_events(map(to_capture, read_photos(store, "1")))
    stored = [library.photos.ids_of_event(event.id) for event in library.events.timeline()]
    assert sorted(map(sorted, stored)) == sorted(sorted(c.id for c in event) for event in whole)


def test_a_second_camera_neither_changes_nor_doubles_a_story(library, story, root):
    make_album(root / "other", "2021-06-05 14:01", count=4, prefix="q")
    library.scan()
    assert [(e.id, e.photo_count) for e in library.events.timeline()] == [(story.event_id, 9)]
    assert list(library.stories.each()) == [story] and library.streams.unwritten() == []


def test_the_rest_of_a_long_day_still_gets_a_story(library, story, root):
    make_album(root / "rest", "2021-06-05 14:20", count=40, minutes=6, prefix="q")
    library.scan()
    first, *others = library.streams.of_event(story.event_id)
    assert first.id == story.id and others
    assert not any(set(first.photo_ids) & set(other.photo_ids) for other in others)


@pytest.mark.parametrize("written", [False, True])
def test_embeddings_split_an_event_unless_a_story_spans_it(library, root, written, monkeypatch):
    make_album(root, count=6)
    library.scan([root])
    (stream_id,) = library.streams.unwritten()
    if written:
        write_all(library)
    monkeypatch.setattr(events, "split_events", lambda photos, _: [[c] for c in photos])
    library.embeddings.store([1], np.ones((1, 1)), "model")
    library.events.regroup()
    if written:
        inside = library.photos.ids_of_event(library.streams.get(stream_id).event_id)
        assert set(library.streams.get(stream_id).photo_ids) <= set(inside)
    else:
        assert len(grouping(library)) == 6


def test_a_stream_keeps_its_id_and_a_pinned_one_its_photos(library, root, walk):
    library.scan([root])
    (stream_id,) = library.streams.unwritten()
    before = library.streams.get(stream_id)
    with library.streams.pinned(stream_id):
        for minute in range(2, 40, 8):
            make_photo(root / f"{minute}.jpg", datetime(2021, 6, 5, 14) + timedelta(minutes=minute))
        library.scan()
        assert library.streams.get(stream_id) == before
    walk[0].unlink()
    library.scan()
    assert library.streams.unwritten() == [stream_id]
    assert library.streams.get(stream_id).photo_ids != before.photo_ids


@given(st.lists(st.lists(st.none() | st.integers(1, 5))))
def test_an_id_goes_to_one_group_that_held_it(groups):
    heirs = inherit(groups)
    given_out = [heir for heir in heirs if heir]
    assert len(given_out) == len(set(given_out))
    for group, heir in zip(groups, heirs, strict=True):
        assert heir in group if heir else set(group) - {None} <= set(given_out)


def test_photos_without_a_pause_are_grouped_once(library, monkeypatch):
    calls, store = [], library._store
    monkeypatch.setattr(events, "_WINDOW_PHOTOS", 10)
    monkeypatch.setattr(
        events, "split_events", lambda *args: calls.append(1) or split_events(*args)
    )
    with store.writing():
        photo = {"state": "present", "file_source": "exif", "dirty": True}
        for hour in range(1000):
            store.insert("photos", photo | {"file_time": hour * 3600})
    library.events.regroup()
    assert len(calls) == 1 and sum(e.photo_count for e in library.events.timeline()) == 1000
