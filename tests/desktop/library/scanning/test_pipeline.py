import os
import shutil
import sys

import pytest

from desktop.library import Library
from desktop.library.scanning import cataloguing, listing
from engine.errors import AlbumtaleError
from tests.albums import grouping, ids_by_name, make_album, photo_at, words
from tests.pictures import make_photo, picture


def test_an_unchanged_rescan_opens_no_photo_and_writes_nothing(library, story, monkeypatch):
    monkeypatch.setattr(cataloguing, "read", None)
    before = library.changes()
    assert library.scan().photos == 5
    assert library.changes() == before


def test_photo_folders_are_never_written_to(library, root, walk):
    def state():
        return {path: path.stat().st_mtime_ns for path in [root, *root.rglob("*")]}

    before = state()
    library.scan([root])
    library.folders.forget(root)
    assert state() == before


def test_events_show_before_thumbnails_and_one_can_be_made_on_demand(library, root, walk):
    def look(progress):
        if progress.stage == "reading" and progress.done == 5:
            with Library.open(library.home) as window:
                cover = window.photos.get(window.events.timeline()[0].cover_id)
                seen.append((cover.thumbnail.exists(), window.thumbnails.ensure(cover).exists()))

    seen = []
    library.scan([root], look)
    assert seen[0] == (False, True)


@pytest.mark.parametrize("stage", ["listing", "reading", "grouping", "thumbnails"])
def test_a_cancelled_scan_resumes(library, root, walk, stage, monkeypatch):
    def cancel(progress):
        if progress.stage == stage:
            raise KeyboardInterrupt

    make_album(root / "later", "2021-09-01 10:00", prefix="q")
    monkeypatch.setattr(cataloguing, "BATCH_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        library.scan([root], cancel)
    library.scan()
    assert [len(event) for event in grouping(library)] == [5, 5]
    assert all(photo.thumbnail.exists() for photo in library.photos.each())


@pytest.mark.parametrize("emptied", [False, True])
def test_a_missing_or_empty_folder_is_offline(library, story, root, emptied):
    away = root.rename(root.with_name("away"))
    if emptied:
        root.mkdir()
    assert library.scan([root]).offline == (root,)
    offline = library.stories.get(story.id)
    assert words(offline) == words(story)
    assert all(s.photo.thumbnail.exists() and not s.photo.available for s in offline.sentences)
    assert library.folders.roots()[0].offline and len(library.events.timeline()) == 1
    if emptied:
        root.rmdir()
    away.rename(root)
    assert library.scan().offline == ()
    assert library.stories.get(story.id) == story


def test_a_missing_subfolder_is_offline_only_if_it_was_another_drive(library, root, monkeypatch):
    make_album(root / "home")
    make_album(root / "deleted", "2020-01-01 10:00", prefix="d")
    make_album(root / "usb" / "2019", "2019-01-01 10:00", prefix="u")
    monkeypatch.setattr(listing, "_device", lambda folder: b"/usb" in folder)
    library.scan([root])
    shutil.rmtree(root / "usb")
    shutil.rmtree(root / "deleted")
    for _ in range(2):
        assert library.scan().offline == (root / "usb",)
        assert {(p.path.name[0], p.available) for p in library.photos.each()} == {
            ("p", True),
            ("u", False),
        }


def test_a_deleted_photo_leaves_and_its_words_wait_for_it(library, story, walk, tmp_path):
    photo = story.sentences[1].photo
    binned = walk[1].rename(tmp_path / "bin.jpg")
    assert library.scan().deleted == 1
    assert "p01.jpg" not in ids_by_name(library) and not photo.thumbnail.exists()
    assert "My own words." not in words(library.stories.get(story.id))
    assert words(library.stories.get(story.id, with_deleted=True)) == words(story)
    assert library.search("own words") == []
    binned.rename(walk[1])
    library.scan()
    assert list(library.stories.each()) == [story] and photo.thumbnail.exists()


def test_a_file_caught_half_written_is_not_taken_for_deleted(library, story, walk):
    whole = walk[1].read_bytes()
    for part in (b"", whole[:30]):
        walk[1].write_bytes(part)
        library.scan()
        assert words(library.stories.get(story.id)) == words(story)
        assert not photo_at(library, walk[1]).available
    walk[1].write_bytes(whole)
    library.scan()
    assert library.stories.get(story.id) == story and library.folders.skipped() == []


def test_bad_files_are_listed_and_stop_nothing(library, root, walk):
    (root / "notes.jpg").write_text("not a photo")
    picture(size=(400, 300)).save(cut := root / "cut.png")
    cut.write_bytes(cut.read_bytes()[:60] + bytes(500))
    walk[0].with_suffix(".xmp").write_text("<broken")
    for added in (5, 0):
        report = library.scan([root])
        assert (report.photos, report.added) == (5, added)
        assert {item.path.name for item in library.folders.skipped()} == {
            "notes.jpg",
            "cut.png",
            "p00.xmp",
        }
    cut.unlink()
    (root / "notes.jpg").unlink()
    walk[0].with_suffix(".xmp").unlink()
    assert library.scan().skipped == 0


def test_lost_thumbnails_are_made_again(library, story):
    shutil.rmtree(story.sentences[0].photo.thumbnail.parent)
    library.scan()
    assert all(photo.thumbnail.exists() for photo in library.photos.each())


def test_a_wrong_folder_is_refused_and_not_kept(library, root, walk, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    for folders, cause in [
        ([root, tmp_path / "typo"], "does not exist"),
        ([walk[0]], "is a file"),
        ([empty], "No photos"),
    ]:
        with pytest.raises(AlbumtaleError, match=cause):
            library.scan(folders)
    assert library.folders.roots() == []


def test_overlapping_folders_and_a_library_inside_one(root, walk):
    make_photo(root / "loose.jpg", "2020-01-01 10:00")
    make_photo(root / ".private" / "asked-for.jpg", "2020-02-01 10:00")
    with Library.open(root / "library") as library:
        for folder, photos in [(root / "walk", 5), (root, 6), (root / ".private", 7), (root, 7)]:
            assert library.scan([folder]).photos == photos
        assert library.scan().photos == 7 and not any(f.offline for f in library.folders.roots())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_that_is_not_utf8(library, root, tmp_path):
    paths = make_album(root / os.fsdecode(b"caf\xe9"))
    library.scan([root])
    library.hiding.hide_path(paths[0])
    library.backups.save(tmp_path / "backup.json")
    assert library.backups.restore(tmp_path / "backup.json").waiting == 0
    assert [photo.path for photo in library.photos.each()] == paths
    assert library.events.timeline()[0].folder_name == "caf\ufffd"


def test_undated_photos_group_by_folder(library, root):
    for folder in ("attic", "box"):
        for year in (2001, 2011):
            make_photo(root / folder / f"{folder}{year % 100}.jpg", modified=f"{year}-01-01")
    library.scan([root])
    assert sorted(grouping(library)) == [["attic1.jpg", "attic11.jpg"], ["box1.jpg", "box11.jpg"]]
    assert not any(event.dated for event in library.events.timeline())


def test_a_link_to_an_unplugged_drive_is_offline(library, root, walk, tmp_path):
    make_album(drive := tmp_path / "drive", "2019-01-01 10:00", prefix="u")
    (root / "link").symlink_to(drive, target_is_directory=True)
    library.scan([root])
    shutil.rmtree(drive)
    assert library.scan().deleted == 0
    assert sum(not photo.available for photo in library.photos.each()) == 5
