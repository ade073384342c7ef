from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from desktop.library.grouping import Capture, Home, choose_streams, find_homes, split_events
from desktop.library.grouping.capture import DAY, HOUR, MINUTE
from desktop.library.grouping.picking import BURST_SECONDS
from tests import simulated_photos as simulated
from tests.simulated_photos import LYON, NEW_YEAR, PARIS, Camera, ids


def outing(count, minutes_apart=5, **facts):
    times = NEW_YEAR + minutes_apart * MINUTE * np.arange(count)
    return Camera().shoot("outing", times, **{"sharpness": 0.5, **facts})


def test_five_photos_span_the_event():
    ((first, *middle, last),) = ids(choose_streams(outing(18)))
    assert first <= 2 and last >= 15 and len(middle) == 3
    assert max(np.diff([first, *middle, last])) <= 7


@pytest.mark.parametrize(("count", "lengths"), [(1, []), (2, []), (3, [3]), (4, [4]), (5, [5])])
def test_a_small_event_gets_a_shorter_stream(count, lengths):
    assert [len(stream) for stream in choose_streams(outing(count))] == lengths


def test_a_burst_is_told_by_its_sharpest_frame():
    photos = outing(3)
    burst = [Capture(10 + i, photos[1].time + 1 + i, sharpness=s) for i, s in enumerate([0.4, 0.7])]
    assert ids(choose_streams(photos + burst)) == [[0, 11, 2]]
    assert choose_streams(outing(30, minutes_apart=1 / 60)) == []


def test_a_retake_counts_once():
    photos = outing(4)
    retake = replace(photos[1], id=9, time=photos[1].time + 40, sharpness=0.3)
    assert ids(choose_streams([*photos, retake])) == [[0, 1, 2, 3]]


def test_blurred_photos_and_clutter_give_way_and_favourites_get_in():
    photos = outing(12)
    (usual,) = ids(choose_streams(photos))
    for change in {"sharpness": 0.25}, {"clutter": True}:
        spoiled = [replace(p, **change) if p.id in usual else p for p in photos]
        (stream,) = ids(choose_streams(spoiled))
        assert len(stream) == 5 and not set(stream) & set(usual)
    liked = next(i for i in range(3, 9) if i not in usual)
    photos[liked] = replace(photos[liked], liked=True)
    assert liked in ids(choose_streams(photos))[0]


def test_look_alikes_give_way_to_something_new():
    photos = outing(10)
    photos[::2] = [replace(photo, embedding=photos[0].embedding) for photo in photos[::2]]
    (stream,) = ids(choose_streams(photos))
    assert sum(photo % 2 == 0 for photo in stream) <= 1


def test_a_long_event_has_chapters_that_part_at_its_pauses():
    photos = [replace(p, time=p.time + HOUR * (p.id >= 21)) for p in outing(36)]
    first, second = ids(choose_streams(photos))
    assert max(first) < 21 <= min(second) and min(second) <= 23
    assert len(choose_streams(outing(3000, minutes_apart=0.2))) == 8


def test_scans_that_share_a_date_or_have_none_are_not_a_burst():
    for time in None, NEW_YEAR:
        scans = [Capture(i, time, name=f"{i}.tif") for i in range(13)]
        assert ids(choose_streams(scans)) == [[0, 3, 6, 9, 12]]


def test_three_photos_over_an_afternoon_are_a_story_only_away_from_home():
    homes = [Home(LYON, NEW_YEAR - DAY, NEW_YEAR + DAY)]
    assert choose_streams(outing(3, 80, position=PARIS), homes)
    assert not choose_streams(outing(3, 80, position=LYON), homes)
    assert choose_streams(outing(3, 15, position=LYON), homes)


@pytest.mark.parametrize("seen", [True, False])
def test_a_year_at_home_tells_its_occasions_and_few_everyday_shots(seen):
    camera = simulated.home_life()
    events = split_events(c if seen else replace(c, embedding=None) for c in camera.captures)
    homes = find_homes(simulated.outlines(events))
    told = [
        Counter(camera.truth[photo.id] for photo in stream).most_common(1)[0][0]
        for event in events
        for stream in choose_streams(event, homes)
    ]
    occasions = {name for name in camera.truth.values() if name[0] != "everyday"}
    assert occasions <= set(told)
    assert sum(name not in occasions for name in told) <= 12


@given(simulated.any_captures())
def test_streams_are_short_ordered_and_free_of_clutter_and_bursts(captures):
    for event in split_events(captures):
        streams = choose_streams(event)
        told = [photo for stream in streams for photo in stream]
        assert all(3 <= len(stream) <= 5 for stream in streams)
        assert told == [photo for photo in event if photo in told and not photo.clutter]
        if len({photo.time for photo in event if not photo.clutter}) > 1:
            assert (np.diff([photo.time for photo in told]) > BURST_SECONDS).all()
