import shutil
from datetime import date

import pytest

from desktop.library.scanning import cataloguing
from engine.errors import AlbumtaleError
from tests.albums import make_album, photo_at, words
from tests.pictures import make_photo


def hidden(library):
    return {photo.path.name for photo in library.photos.hidden()}


def test_a_hidden_photo_is_withheld_everywhere_with_its_sentence(library, story, walk):
    photo = story.sentences[1].photo
    library.photos.set_favourite([photo.id], True)
    library.hiding.hide_path(walk[1])
    event = library.events.get(story.event_id)
    assert event.photo_count == 4 and event.cover_id != photo.id
    assert photo.id not in library.photos.ids_of_event(event.id)
    assert photo.id not in library.streams.get(story.id).photo_ids
    assert photo.id not in library.streams.shots(story.id, None)
    assert photo.id not in library.embeddings.missing("model")
    assert library.photos.favourites() == library.search("own words") == []
    assert len(library.search("2021")) == 4
    assert "My own words." not in words(library.stories.get(story.id, with_deleted=True))
    assert not any("My own words." in v.sentences for v in library.stories.versions(story.id))
    assert list(library.stories.own()) == []
    library.hiding.unhide_path(walk[1])
    assert words(library.stories.get(story.id)) == words(story)


def test_hiding_all_of_a_story_hides_its_title_and_its_event(library, story, root):
    library.hiding.hide_path(root / "walk")
    assert library.stories.ids(with_deleted=True) == library.events.timeline() == []
    assert library.search("title") == library.stories.kept_ids() == []
    library.hiding.unhide_path(root / "walk")
    assert list(library.stories.each()) == [story]


def test_an_unwritten_stream_takes_another_photo(library, root):
    make_album(root, count=8)
    library.scan([root])
    (stream_id,) = library.streams.unwritten()
    gone = library.streams.get(stream_id).photo_ids[2]
    library.hiding.hide_photos([gone])
    photos = library.streams.get(stream_id).photo_ids
    assert len(photos) == 5 and gone not in photos


def test_a_hidden_photo_keeps_its_place_when_the_others_are_reordered(library, story):
    a, b, c, d, e = library.streams.get(story.id).photo_ids
    library.hiding.hide_photos([b])
    library.streams.set_photos(story.id, [e, d, c, a])
    library.hiding.unhide_photos([b])
    assert library.streams.get(story.id).photo_ids == (e, b, d, c, a)


def test_a_folder_rule_covers_later_photos_and_follows_a_rename(library, story, root):
    make_photo(root / "walkabout" / "near.jpg", "2020-01-01 10:00")
    library.hiding.hide_path(root / "walk")
    make_photo(root / "walk" / "deep" / "new.jpg", "2022-01-01 10:00")
    library.scan()
    (root / "walk").rename(root / "secret")
    make_photo(root / "secret" / "newer.jpg", "2022-02-01 10:00")
    library.scan()
    assert library.photos.count() == 1 and len(hidden(library)) == 7
    assert [rule.folder for rule in library.hiding.rules()] == [root / "secret"]
    library.hiding.unhide_path(root / "secret")
    assert hidden(library) == set()


def test_emptying_a_hidden_folder_into_another_hides_only_its_photos(library, root, walk):
    make_photo(root / "loose.jpg", "2020-01-01 10:00")
    library.scan([root])
    library.hiding.hide_path(root / "walk")
    for path in walk:
        path.rename(root / path.name)
    (root / "walk").rmdir()
    library.scan()
    assert hidden(library) == {path.name for path in walk}


def test_a_copy_of_a_hidden_photo_is_hidden(library, story, root, walk):
    library.hiding.hide_path(walk[0])
    shutil.copy(walk[0], root / "copy.jpg")
    library.scan()
    assert library.photos.count() == 4


def test_dates_include_both_ends_and_later_finds(library, story, root):
    library.hiding.hide_dates(date(2021, 6, 1), date(2021, 6, 4))
    for name, taken in [("a", "06-01 00:00"), ("b", "06-04 23:59"), ("c", "05-31 23:59")]:
        make_photo(root / f"{name}.jpg", f"2021-{taken}")
    library.scan()
    assert hidden(library) == {"a.jpg", "b.jpg"}
    library.hiding.remove(library.hiding.rules()[0].id)
    assert hidden(library) == set()


def test_one_photo_can_be_an_exception_and_rules_are_independent(library, story, root, walk):
    library.hiding.hide_path(walk[0])
    library.hiding.hide_path(root / "walk")
    library.hiding.unhide_path(walk[1])
    walk[1].rename(renamed := walk[1].with_name("renamed.jpg"))
    library.scan()
    assert not photo_at(library, renamed).hidden
    library.hiding.unhide_path(root / "walk")
    assert hidden(library) == {"p00.jpg"}


def test_a_path_may_be_relative_or_pass_through_a_link(library, story, root, monkeypatch):
    (link := root.with_name("link")).symlink_to(root, target_is_directory=True)
    monkeypatch.chdir(root / "walk")
    library.hiding.hide_path(link / "walk" / "p00.jpg")
    library.hiding.hide_path(type(root)("../walk/p01.jpg"))
    assert hidden(library) == {"p00.jpg", "p01.jpg"}
    with pytest.raises(AlbumtaleError, match="does not exist"):
        library.hiding.hide_path(root / "typo")


def test_a_folder_that_was_removed_can_be_hidden(library, story, root):
    library.folders.remove(root)
    library.hiding.hide_path(root / "walk")
    assert library.stories.ids(with_deleted=True) == []
    library.hiding.unhide_path(root)
    library.hiding.hide_photos([story.sentences[0].photo.id])
    library.hiding.unhide_path(root)
    assert words(library.stories.get(story.id)) == words(story)


def test_a_hidden_folder_withholds_the_sentences_of_its_deleted_photos(library, story, root, walk):
    walk[1].unlink()
    library.scan()
    library.hiding.hide_path(root / "walk")
    assert library.stories.ids(with_deleted=True) == []


@pytest.mark.parametrize(
    "copies", [["{}_copy.jpg"], ["{}-edited.jpg", "print/{}.jpg"], ["print/{}.jpg"]]
)
def test_a_renamed_folder_with_several_files_a_photo_is_followed(library, root, walk, copies):
    (root / "walk" / "print").mkdir()
    for path in walk:
        for copy in copies:
            shutil.copy(path, path.parent / copy.format(path.stem))
    library.scan([root])
    library.hiding.hide_path(root / "walk")
    library.hints.set("folder", root / "walk", "With Ana")
    (root / "walk").rename(root / "secret")
    library.scan()
    assert [rule.folder for rule in library.hiding.rules()] == [root / "secret"]
    assert library.hints.get("folder", root / "secret") == "With Ana"


@pytest.mark.parametrize("read", [1, 5])
def test_a_rename_is_followed_when_its_scan_was_stopped(library, story, root, read, monkeypatch):
    def stop(progress):
        if (progress.stage, progress.done) == ("reading", read):
            raise KeyboardInterrupt

    monkeypatch.setattr(cataloguing, "BATCH_SECONDS", 0)
    library.hiding.hide_path(root / "walk")
    (root / "walk").rename(root / "secret")
    with pytest.raises(KeyboardInterrupt):
        library.scan([], stop)
    library.scan()
    assert [rule.folder for rule in library.hiding.rules()] == [root / "secret"]
    before = library.changes()
    library.scan()
    assert library.changes() == before
