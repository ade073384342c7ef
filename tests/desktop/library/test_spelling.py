"""Paths typed in another letter case, on a disk that ignores it as macOS's does."""

import os
from pathlib import Path

import pytest

from desktop.library.hiding import add_rule
from engine.errors import AlbumtaleError
from tests.albums import make_album
from tests.pictures import make_photo


@pytest.fixture
def caseless(monkeypatch, root):
    """Makes `stat` and listing ignore case beside and under `root`. `realpath` keeps it."""
    listdir, top = os.listdir, root.parent

    def on_disk(path):
        if isinstance(path, int) or not Path(os.fsdecode(path)).is_relative_to(top):
            return path
        found = top
        for name in Path(os.fsdecode(path)).relative_to(top).parts:
            found /= next((n for n in listdir(found) if n.lower() == name.lower()), name)
        return os.fsencode(found) if isinstance(path, bytes) else found

    def ignoring_case(call):
        return lambda path, **options: call(on_disk(path), **options)

    for name in ("stat", "lstat", "listdir"):
        monkeypatch.setattr(os, name, ignoring_case(getattr(os, name)))


def test_a_folder_or_a_photo_is_hidden_in_any_case(library, story, root, caseless):
    library.hiding.hide_path(root.with_name("pictures") / "WALK")
    assert library.photos.count(hidden=True) == 5
    assert [rule.folder for rule in library.hiding.rules()] == [root / "walk"]
    library.hiding.unhide_path(root / "Walk")
    library.hiding.hide_path(root / "Walk" / "P01.JPG")
    assert [photo.path.name for photo in library.photos.hidden()] == ["p01.jpg"]


def test_a_folder_is_hidden_before_its_first_scan(library, root, walk, caseless):
    library.hiding.hide_path(root / "WALK")
    assert [rule.folder for rule in library.hiding.rules()] == [root / "walk"]
    library.scan([root.with_name("PICTURES")])
    assert library.photos.count(hidden=True) == 5


def test_a_folder_that_was_added_in_another_case_keeps_it(library, story, root, caseless):
    root.rename(renamed := root.with_name("PICTURES"))
    library.hiding.hide_path(renamed / "Walk")
    assert library.photos.count(hidden=True) == 5
    assert library.folders.add(renamed) == root


@pytest.mark.parametrize("hidden_again", [False, True])
def test_a_rule_stored_in_the_wrong_case_takes_effect(library, story, root, caseless, hidden_again):
    with library.together():
        add_rule(library._store, folder=os.fsencode(root / "WALK"))
    if hidden_again:
        library.hiding.hide_path(root / "WALK")
    else:
        library.scan()
    assert library.photos.count(hidden=True) == 5 and library.events.timeline() == []
    library.scan()
    library.hiding.unhide_path(root / "WALK")
    library.scan()
    assert library.photos.count(hidden=True) == 0 and library.hiding.rules() == []


def test_where_case_matters_two_folders_stay_two(library, root, walk):
    if (root / "WALK").exists():
        pytest.skip("this disk ignores case")
    make_album(root / "Walk", "2022-01-01 10:00", count=2, prefix="q")
    (root / "WALK").mkdir()
    library.scan([root])
    library.hiding.hide_path(root / "WALK")
    make_photo(root / "WALK" / "later.jpg")
    library.scan()
    assert [photo.path.name for photo in library.photos.hidden()] == ["later.jpg"]
    with pytest.raises(AlbumtaleError, match="does not exist"):
        library.hiding.hide_path(root / "wALK")
