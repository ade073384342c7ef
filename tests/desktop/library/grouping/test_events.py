from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop.library.grouping import LONGEST_PAUSE, REACH, Capture, scenes, split_events
from desktop.library.grouping.capture import DAY, HOUR, MINUTE, split_at_pauses
from tests import simulated_photos as simulated
from tests.simulated_photos import LISBON, LYON, NEW_YEAR, PARIS, Camera, ids, pairwise_f1


def every_five_minutes(hour, count=8):
    return NEW_YEAR + hour * HOUR + 5 * MINUTE * np.arange(count)


def unseen(captures):
    return [replace(capture, embedding=None) for capture in captures]


def in_scene(captures, scene):
    """The same captures with a look in common, which another scene does not have."""
    looks = [np.append(capture.embedding, 0.6 * np.eye(2)[scene]) for capture in captures]
    return [
        replace(capture, embedding=look / np.linalg.norm(look))
        for capture, look in zip(captures, looks, strict=True)
    ]


def sizes(captures):
    return [len(event) for event in split_events(captures)]


@pytest.mark.parametrize("hours", [1, 2])
@pytest.mark.parametrize("seen", [True, False])
def test_a_pause_in_the_same_scene_is_not_a_new_event(hours, seen):
    photos = Camera().shoot("beach", every_five_minutes(10, 16))
    photos[8:] = [replace(photo, time=photo.time + hours * HOUR) for photo in photos[8:]]
    assert sizes(photos if seen else unseen(photos)) == [16]


def test_an_hour_and_a_change_of_scene_is_a_new_event():
    camera = Camera()
    beach, museum = (camera.shoot(hour, every_five_minutes(hour)) for hour in (10, 11.6))
    assert sizes(in_scene(beach, 0) + in_scene(museum, 1)) == [8, 8]


def test_place_alone_gives_a_first_answer():
    camera = Camera()
    morning = camera.shoot("morning", every_five_minutes(10), LYON)
    here, there = (camera.shoot(p, every_five_minutes(11.6), p) for p in (LYON, (45.76, 5.6)))
    assert sizes(unseen(morning + here)) == [16]
    assert sizes(unseen(morning + there)) == [8, 8]


def test_a_night_past_midnight_is_one_event_and_breakfast_another():
    hours = [21, 21.2, 22, 23.1, 23.9, 24.5, 25.5, 25.6, 33]
    assert sizes(Camera().shoot("party", NEW_YEAR + HOUR * np.array(hours), LYON)) == [8, 1]


def test_two_cameras_at_one_event_merge():
    photos = Camera().shoot("wedding", every_five_minutes(14, 20), LYON)
    photos[::2] = [replace(photo, position=None, folder="card") for photo in photos[::2]]
    assert sizes(photos) == [20]


def test_two_phones_in_two_towns_do_not():
    camera = Camera()
    mine = camera.shoot("mine", every_five_minutes(14), LYON)
    yours = camera.shoot("yours", every_five_minutes(14.01), LISBON)
    assert ids(split_events(mine + yours)) == ids([mine, yours])


def test_a_stray_fix_does_not_split_an_event():
    photos = Camera().shoot("walk", every_five_minutes(14), LYON)
    photos[3] = replace(photos[3], position=PARIS)
    assert sizes(photos) == [8]


def test_screenshots_do_not_join_two_events():
    camera = Camera()
    morning, evening = (camera.shoot(hour, every_five_minutes(hour)) for hour in (9, 18))
    screens = camera.shoot("screens", every_five_minutes(9.01, 115), clutter=True)
    events = split_events(morning + evening + screens)
    first, *_, last = events
    assert [c for c in first if not c.clutter] == morning
    assert [c for c in last if not c.clutter] == evening
    assert screens[0] in first


def test_undated_photos_group_by_folder_in_the_order_of_their_numbers():
    names = [("a", "scan10.jpg"), ("b", "x.jpg"), ("a", "Scan9.jpg")]
    photos = [Capture(i, None, folder=folder, name=name) for i, (folder, name) in enumerate(names)]
    assert ids(split_events(photos)) == [[2, 0], [1]]


def test_photos_with_only_a_day_stay_out_of_that_days_outing():
    camera = Camera()
    lunch = camera.shoot("lunch", every_five_minutes(11.9))
    sent = [Capture(100 + i, NEW_YEAR + 12 * HOUR, day_only=True) for i in range(3)]
    assert ids(split_events(lunch + sent)) == ids([lunch, sent])


@pytest.mark.parametrize("traveller", simulated.TRAVELLERS)
def test_travellers_with_different_habits_need_no_setting(traveller):
    cameras = [simulated.trip(simulated.TRAVELLERS[traveller], seed) for seed in range(3)]
    scores = [pairwise_f1(ids(split_events(c.captures)), c.truth) for c in cameras]
    assert np.mean(scores) >= 0.85


def test_a_window_with_its_context_gives_the_whole_librarys_answer():
    photos = simulated.trip(simulated.TRAVELLERS["half-day walks"], days=30).captures
    photos.sort(key=lambda photo: photo.time)
    start, end = NEW_YEAR + 14 * DAY, NEW_YEAR + 17 * DAY
    window, context = [], []
    for run in split_at_pauses(photos, LONGEST_PAUSE):
        if run[-1].time >= start and run[0].time <= end:
            window += run
        elif run[-1].time >= start - REACH - DAY and run[0].time <= end + REACH + DAY:
            context += run
    whole = [event for event in split_events(photos) if event[0] in window]
    assert ids(split_events(window, context)) == ids(whole)


def test_the_closed_form_is_the_gaussian_likelihood():
    random = np.random.default_rng(0)
    looks = [scenes.Scene(n, n, random.normal(size=6), 0.0) for n in (1, 4, 2, 7)]
    events = np.array([[0, 0, 0, 0], [0, 1, 1, 2], [0, 0, 1, 1]])
    together = (events[:, :, None] == events[:, None]).astype(float)
    means = np.array([look.mean for look in looks])
    own = np.diag([scenes.DRIFT_VARIANCES[1] + 1 / look.seen for look in looks])
    covariance = 1e6 + scenes.EVENT_VARIANCE * together + own
    misfit = (np.linalg.inv(covariance) * (means @ means.T)).sum(axis=(1, 2)) / 0.3
    direct = -scenes.FREE_DIRECTIONS / 2 * (misfit + np.linalg.slogdet(covariance).logabsdet)
    found = scenes.log_likelihoods(looks, together, 0.3)[:, 1]
    assert found - found[0] == pytest.approx(direct - direct[0], abs=1e-2)


@given(simulated.any_captures(), st.randoms())
def test_every_photo_is_in_one_event_whatever_the_order(captures, random):
    events = split_events(captures)
    assert sorted(c.id for event in events for c in event) == sorted(c.id for c in captures)
    assert ids(split_events(random.sample(captures, len(captures)))) == ids(events)
    for event in events:
        assert event
        assert (np.diff([capture.seconds for capture in event]) >= 0).all()
