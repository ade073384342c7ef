from datetime import date, datetime, timedelta

import pytest

from engine.errors import AlbumtaleError
from tests.albums import grouping, ids_by_name, make_album, words, write_all
from tests.pictures import make_photo

LYON, LISBON = (45.76, 4.84), (38.72, -9.14)


def regroup_everything(library):
    photo_ids = [photo.id for photo in library.photos.each()]
    library.embeddings.store(photo_ids, [[1.0]] * len(photo_ids), "model")
    library.events.regroup()


def test_the_timeline(library, story, root):
    make_album(root / "old", "2019-06-05 10:00", prefix="q", position=LISBON)
    make_photo(root / "scan.jpg")
    library.scan()
    walk, old, undated = library.events.timeline()
    assert (walk.title, walk.story_count, walk.photo_count) == ("Take title", 1, 5)
    assert (old.place, old.title, old.end) == ("Lisbon", None, datetime(2019, 6, 5, 10, 16))
    assert not undated.dated and walk.cover.exists()
    assert library.events.timeline(limit=1) == [walk]
    assert library.events.timeline(root / "old") == [old]
    assert library.events.on_this_day(date(2021, 6, 5)) == [old]
    assert library.events.of_photo(old.cover_id) == old


def test_a_merge_keeps_names_and_stories_and_outlasts_regrouping(library, story, root):
    make_album(root / "next", "2021-06-06 10:00", prefix="q")
    library.scan()
    later, earlier = library.events.timeline()
    library.events.rename(later.id, "Sunday")
    library.events.rename(earlier.id, "Saturday")
    assert library.events.merge([earlier.id, later.id]) == earlier.id
    regroup_everything(library)
    (event,) = library.events.timeline()
    assert (event.name, event.photo_count) == ("Saturday / Sunday", 10)
    assert words(library.stories.get(story.id)) == words(story)


def test_a_split_outlasts_regrouping_and_new_photos_join_the_nearer_part(library, story, root):
    named = ids_by_name(library)
    with pytest.raises(AlbumtaleError):
        library.events.split(story.event_id, named["p00.jpg"])
    library.events.split(story.event_id, named["p03.jpg"])
    make_photo(root / "x.jpg", "2021-06-05 14:09")
    make_photo(root / "y.jpg", "2021-06-05 14:11")
    library.scan()
    regroup_everything(library)
    assert grouping(library) == [
        ["p00.jpg", "p01.jpg", "p02.jpg", "x.jpg"],
        ["y.jpg", "p03.jpg", "p04.jpg"],
    ]
    assert list(library.stories.ids()) == [story.id] and library.streams.unwritten() == []


def test_correcting_a_date_and_a_place(library, story, walk):
    first, *_, last = library.streams.get(story.id).photo_ids
    library.photos.set_date([last], datetime(1919, 3, 1, 12))
    library.photos.set_place([first], "Grandma's")
    walk[4].touch()
    library.scan()
    recent, old = library.events.timeline()
    assert (recent.id, recent.place, old.start.year) == (story.event_id, "Grandma's", 1919)
    assert library.photos.get(last).date_source == "user"
    library.photos.set_date([last], None)
    assert [event.photo_count for event in library.events.timeline()] == [5]


def test_redating_a_whole_event_keeps_its_id_and_its_spacing(library, story):
    library.photos.set_date(library.photos.ids_of_event(story.event_id), datetime(2020, 1, 1))
    (event,) = library.events.timeline()
    assert (event.id, event.end) == (story.event_id, datetime(2020, 1, 1, 0, 16))


def test_a_named_trip_is_kept_and_comes_back_from_a_backup(library, root, tmp_path):
    for week in range(10):
        taken = datetime(2021, 4, 3, 12) + timedelta(weeks=week)
        make_photo(root / f"home{week}.jpg", taken, position=LYON)
    for day in (3, 4):
        make_album(root / f"day{day}", f"2021-05-0{day} 10:00", position=LISBON)
    library.scan([root])
    (trip,) = library.trips.all()
    assert trip.places == ("Lisbon",) and len(trip.event_ids) == 2
    library.trips.rename(trip.id, "Portugal")
    library.hints.set("trip", trip.id, "with Ana")
    make_album(root / "day5", "2021-05-05 10:00", position=LISBON)
    library.scan()
    stories = write_all(library)
    assert [(t.id, t.name, len(t.event_ids)) for t in library.trips.all()] == [
        (trip.id, "Portugal", 3)
    ]
    assert sorted(library.stories.ids(trip_id=trip.id)) == sorted(stories)
    assert library.hints.for_stream(stories[0]) == "with Ana"
    library.backups.save(tmp_path / "backup.json")
    with type(library).open(tmp_path / "new") as new:
        new.backups.restore(tmp_path / "backup.json")
        new.scan()
        assert [(t.name, len(t.event_ids)) for t in new.trips.all()] == [("Portugal", 3)]
