import shutil

import pytest

from engine.errors import AlbumtaleError
from tests.albums import make_album, photo_at, words, write_all


def everything_stored(library):
    return b"".join(path.read_bytes() for path in library.folder.rglob("*") if path.is_file())


def test_the_tree_counts_subfolders(library, root, walk):
    make_album(root / "walk 2" / "deep", "2020-01-01 10:00", count=2)
    library.scan([root])
    assert [(f.path, f.root, f.photo_count) for f in library.folders.tree()] == [
        (root, True, 7),
        (root / "walk", False, 5),
        (root / "walk 2", False, 2),
        (root / "walk 2" / "deep", False, 2),
    ]
    assert len(library.photos.in_folder(root / "walk")) == 5


def test_removing_keeps_edited_stories_and_adding_again_brings_all_back(library, story, root):
    other = make_album(root / "other", "2020-01-01 10:00")
    library.scan()
    write_all(library)
    library.hiding.hide_path(other[0])
    library.folders.remove(root)
    assert library.events.timeline() == library.folders.roots() == list(library.photos.each()) == []
    (kept,) = library.stories.each()
    assert words(kept) == words(story) and library.stories.kept_ids() == [story.id]
    assert all(line.photo.thumbnail.exists() for line in kept.sentences)
    assert library.scan([root]).photos == 9
    assert list(library.stories.each()) == [story]


def test_a_removed_subfolder_stays_out_of_rescans(library, story, root):
    make_album(root / "other", "2020-01-01 10:00")
    library.scan()
    library.folders.remove(root / "other")
    assert library.scan().photos == library.scan([root]).photos == 5
    assert library.scan([root / "other"]).photos == 10


def test_removing_a_folder_during_its_scan(library, root, walk):
    def remove(progress):
        if progress.stage == "listing":
            with type(library).open(library.home) as window:
                window.folders.remove(root)

    library.folders.add(root)
    assert library.scan([], remove).photos == 0 and library.folders.roots() == []


@pytest.mark.parametrize("removed_first", [False, True])
def test_forgetting_leaves_no_trace(library, story, root, tmp_path, removed_first):
    make_album(tmp_path / "Other", "2020-01-01 10:00")
    library.scan([tmp_path / "Other"])
    (kept,) = write_all(library)
    library.stories.edit(kept, title="Stays")
    library.stories.edit(story.id, title="Zanzibar")
    library.stories.edit(story.id, title="Quixotic")
    library.events.rename(story.event_id, "Xylophone")
    library.hints.set("folder", root, "Kumquat")
    library.scan()
    (library.folder / "photo-notes").mkdir()
    ((library.folder / "photo-notes") / "seen.json").write_text("A kumquat on a plate.")
    if removed_first:
        library.folders.remove(root)
    library.folders.forget(root)
    assert [found.title for found in library.stories.each()] == ["Stays"]
    assert len(list(library.folder.rglob("*.jpg"))) == 5
    stored = everything_stored(library).lower()
    for trace in (b"zanzibar", b"quixot", b"xylophon", b"kumquat", b"my own words", b"pictures"):
        assert trace not in stored
    assert b"stays" in next((library.folder / "backups").iterdir()).read_bytes().lower()


def test_a_photo_with_a_copy_elsewhere_is_not_forgotten(library, story, root, tmp_path):
    library.scan([shutil.copytree(root, tmp_path / "Copy")])
    library.folders.forget(root)
    assert words(library.stories.get(story.id)) == words(story)


def test_the_users_files_beside_the_library_are_never_erased(library, story, root):
    theirs = [
        library.folder / name for name in ("thumbnails/1-2.jpg", "backups/2020-01-01-accounts.json")
    ]
    for path in theirs:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    library.scan()
    library.folders.forget(root)
    assert all(path.exists() for path in theirs)


def test_only_a_known_folder_can_be_removed(library, story, walk, tmp_path):
    for path in (tmp_path / "typo", walk[0]):
        with pytest.raises(AlbumtaleError, match="not a folder of the library"):
            library.folders.forget(path)


def test_a_photo_that_was_swapped_out_does_not_keep_a_forgotten_story(library, story, root):
    (other,) = make_album(root / "other", "2020-01-01 10:00", count=1)
    library.scan()
    photo_ids = library.streams.get(story.id).photo_ids
    library.streams.set_photos(story.id, [*photo_ids, photo_at(library, other).id])
    library.streams.set_photos(story.id, photo_ids)
    library.stories.edit(story.id, title="Zanzibar")
    library.folders.forget(root / "walk")
    assert b"zanzibar" not in everything_stored(library).lower()
