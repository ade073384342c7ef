import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from desktop.library.reading import PhotoFile, Skipped, read_metadata, walk
from desktop.library.reading.skipping import is_online_only
from tests.pictures import make_photo, xmp

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a Linux file system")


def walked(folder, **options):
    found = {item.path.relative_to(folder).as_posix(): item for item in walk(folder, **options)}
    photos = {name for name, item in found.items() if isinstance(item, PhotoFile)}
    return photos, {name: item for name, item in found.items() if name not in photos}


@pytest.mark.parametrize(
    ("name", "listed", "reason"),
    [
        ("._a.jpg", "._a.jpg", "macOS"),
        ("@eaDir/a.jpg/thumb.jpg", "@eaDir", "cache"),
        (".Trash-1000/files/a.jpg", ".Trash-1000", "trash"),
        ("$RECYCLE.BIN/a.jpg", "$RECYCLE.BIN", "trash"),
        (".trashed-1700000000-a.jpg", ".trashed-1700000000-a.jpg", "trash"),
        ("Google Fotos/Papierkorb/a.jpg", "Google Fotos/Papierkorb", "trash"),
        ("Lightroom Previews.lrdata/a.jpg", "Lightroom Previews.lrdata", "cache"),
        ("P.photoslibrary/resources/a.jpg", "P.photoslibrary/resources", "cache"),
        (".private/a.jpg", ".private", "hidden"),
    ],
)
def test_what_is_not_a_persons_photo_is_listed_with_its_reason(tmp_path, name, listed, reason):
    kept = {"Bin/a.JPG", "P.photoslibrary/originals/a.jpeg"}
    for path in (name, *kept):
        make_photo(tmp_path / path)
    photos, skipped = walked(tmp_path)
    assert photos == kept
    assert reason in skipped[listed].reason and not skipped[listed].unreachable


def test_a_live_photo_counts_once_and_other_videos_are_listed(tmp_path):
    make_photo(tmp_path / "IMG_1.JPG")
    for name in ("IMG_1.mov", "IMG_2.MOV", "notes.txt", "empty.jpg"):
        (tmp_path / name).touch()
    photos, skipped = walked(tmp_path)
    assert photos == {"IMG_1.JPG"}
    reasons = {name: item.reason for name, item in skipped.items()}
    assert reasons == {"IMG_2.MOV": "a video", "empty.jpg": "an empty file"}


def test_a_cloud_placeholder_is_offline_under_its_own_name(tmp_path):
    (tmp_path / ".a.HEIC.icloud").touch()
    assert walked(tmp_path)[1]["a.HEIC"].unreachable
    assert is_online_only(SimpleNamespace(st_file_attributes=0x400020))
    assert is_online_only(SimpleNamespace(st_flags=0x40000000))
    assert not is_online_only(SimpleNamespace(st_file_attributes=0x20))


@linux_only
def test_links_are_followed_once_and_never_upwards(tmp_path):
    root = make_photo(tmp_path / "root/real/a.jpg").parents[1]
    make_photo(tmp_path / "elsewhere/b.jpg")
    make_photo(tmp_path / "outside.jpg")
    links = {"alias": "real", "real/loop": "..", "up": "..", "out": "../elsewhere"}
    for name, target in (links | {"self": "self", "drive": "../unplugged"}).items():
        (root / name).symlink_to(target)
    photos, skipped = walked(root)
    assert photos == {"real/a.jpg", "out/b.jpg"}
    assert set(skipped) == {"alias", "real/loop", "up", "self", "drive"}
    assert skipped["drive"].unreachable


def test_an_unreadable_folder_is_unreachable_and_stops_nothing(tmp_path, monkeypatch):
    make_photo(tmp_path / "locked/a.jpg")
    make_photo(tmp_path / "open/a.jpg")
    scandir = os.scandir

    def refuse(path):
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    locked = Skipped(tmp_path / "locked", "permission denied", unreachable=True)
    assert walked(tmp_path) == ({"open/a.jpg"}, {"locked": locked})
    assert next(walk(tmp_path / "gone")).unreachable


@linux_only
def test_names_that_are_not_utf8_and_pipes(tmp_path):
    make_photo(tmp_path / os.fsdecode(b"caf\xe9/\xff.jpg"), "2020-05-06T07:08:09")
    os.mkfifo(tmp_path / "pipe.jpg")
    pipe, photo = walk(tmp_path)
    assert pipe.reason == "not an ordinary file"
    assert read_metadata(photo).taken.local.year == 2020


def test_excluded_folders_and_tagged_caches_are_left_out(tmp_path):
    make_photo(tmp_path / "library/a.jpg")
    make_photo(tmp_path / "cache/a.jpg").with_name("CACHEDIR.TAG").touch()
    photos, skipped = walked(tmp_path, exclude=[tmp_path / "library"])
    assert (photos, set(skipped)) == (set(), {"cache"})


def test_the_stamp_changes_with_a_sidecar(tmp_path):
    make_photo(tmp_path / "a.jpg")
    before = next(walk(tmp_path)).stamp
    assert next(walk(tmp_path)).stamp == before
    (tmp_path / "a.xmp").write_bytes(xmp(rating=3))
    assert next(walk(tmp_path)).stamp != before
