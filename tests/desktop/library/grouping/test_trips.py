import pytest

from desktop.library.grouping import Outline, centre, find_homes, gather_trips, split_events
from desktop.library.grouping.capture import DAY, HOUR
from desktop.library.grouping.geometry import km_between, to_points
from tests import simulated_photos as simulated
from tests.simulated_photos import ANNECY, LISBON, LYON, NEW_YEAR, PARIS


def diary(places):
    """An afternoon event on each day, whose id is the day."""
    return [
        Outline(day, NEW_YEAR + day * DAY + 14 * HOUR, NEW_YEAR + day * DAY + 16 * HOUR, place)
        for day, place in places.items()
    ]


def trips(events):
    return gather_trips(events, find_homes(events))


YEAR_IN_LYON = dict.fromkeys(range(0, 364, 5), LYON)


def test_a_simulated_year_has_one_home_and_its_two_trips():
    camera = simulated.home_life()
    events = split_events(camera.captures)
    outlines = simulated.outlines(events)
    (home,) = find_homes(outlines)
    assert home.position == pytest.approx(LYON, abs=0.1)
    days = [sorted({camera.truth[events[e][0].id][1] for e in trip}) for trip in trips(outlines)]
    assert days == [[110, 111], list(range(200, 209))]


def test_a_trip_takes_in_days_with_no_position_and_moves_on_from_town_to_town():
    away = {101: PARIS, 102: None, 103: LISBON, 104: None}
    assert trips(diary(YEAR_IN_LYON | away)) == [[101, 102, 103]]


def test_a_day_out_is_no_trip_even_past_midnight():
    late = Outline(999, NEW_YEAR + 101 * DAY + 20 * HOUR, NEW_YEAR + 102 * DAY + 2 * HOUR, ANNECY)
    assert trips([*diary(YEAR_IN_LYON | {101: ANNECY}), late]) == []


def test_two_weekends_away_are_two_trips_with_no_photo_at_home_between():
    home = {day: LYON for day in YEAR_IN_LYON if not 100 < day < 115}
    away = dict.fromkeys([103, 104, 110, 111], PARIS)
    assert trips(diary(home | away)) == [[103, 104], [110, 111]]


def test_a_month_abroad_with_more_photos_than_home_is_still_a_trip():
    home = dict.fromkeys([*range(0, 150, 14), *range(190, 364, 14)], LYON)
    assert trips(diary(home | dict.fromkeys(range(150, 180), LISBON))) == [list(range(150, 180))]


def test_after_a_move_the_old_town_is_a_trip_and_the_new_one_is_not():
    places = YEAR_IN_LYON | dict.fromkeys(range(364, 900, 2), PARIS) | {700: LYON, 701: LYON}
    events = diary(places)
    assert [home.position for home in find_homes(events)] == [LYON, PARIS]
    assert trips(events) == [[700, 701]]


def test_without_a_home_nothing_is_a_trip():
    assert trips([]) == []
    assert trips(diary(dict.fromkeys(range(14), LISBON))) == []
    assert trips(diary(dict.fromkeys(range(200), None))) == []


def test_distances_and_centres_cross_the_date_line():
    west, east, paris, lyon = to_points([(-16.8, 179.99), (-16.8, -179.99), PARIS, LYON])
    assert km_between(west, east) == pytest.approx(2.1, abs=0.1)
    assert km_between(paris, lyon) == pytest.approx(392, abs=2)
    assert centre([PARIS, (-16.8, 179.99), None, (-16.8, -179.99)])[0] == -16.8
    assert centre([None]) is None
