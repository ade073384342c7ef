"""A photo keeps its id, its story and its hidden flag whatever happens to its file."""

import shutil

import pytest
from PIL import Image

from tests.albums import ids_by_name, make_album, photo_at, words
from tests.pictures import make_photo, retag


def resave(path, change, keep_exif=True):
    with Image.open(path) as image:
        exif, changed = image.getexif(), change(image.copy())
        exif.get_ifd(0x8769)
    changed.save(path, exif=exif if keep_exif else b"", quality=90)


def turn(image):
    return image.transpose(Image.Transpose.ROTATE_90)


def crop(image):
    return image.crop((30, 20, 90, 60))


def moved(path):
    (path.parent.parent / "sorted").mkdir(exist_ok=True)
    return path.rename(path.parent.parent / "sorted" / "renamed.jpg")


CHANGES = {
    "rated": lambda path: retag(path, rating=5, keywords=["boat"]),
    "turned": lambda path: resave(path, turn),
    "cropped": lambda path: resave(path, crop),
    "stripped": lambda path: resave(path, crop, keep_exif=False),
    "moved": moved,
    "moved and rated": lambda path: retag(moved(path), rating=2),
    "moved and turned": lambda path: resave(moved(path), turn),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_file_is_the_same_photo(library, story, walk, change):
    photo = story.sentences[1].photo
    library.hiding.hide_photos([photo.id])
    CHANGES[change](walk[1])
    report = library.scan()
    assert (report.added, report.deleted) == (0, 0)
    after = library.photos.get(photo.id)
    assert after.hidden and after.available and after.path.exists()
    assert after.taken == photo.taken
    library.hiding.unhide_photos([photo.id])
    assert [words(found) for found in library.stories.each()] == [words(story)]


def test_a_turned_photo_gets_a_new_thumbnail_and_needs_embedding_again(library, story, walk):
    before = story.sentences[0].photo
    library.embeddings.store([line.photo.id for line in story.sentences], [[1.0]] * 5, "model")
    retag(walk[1], rating=3)
    resave(walk[0], turn)
    library.scan()
    after = library.photos.get(before.id)
    assert not before.thumbnail.exists()
    with Image.open(after.thumbnail) as thumbnail:
        assert thumbnail.size == (after.width, after.height) == (64, 96)
    assert library.embeddings.missing("model") == [before.id]


def test_a_photo_without_exif_is_followed_through_a_move_and_a_turn(library, root):
    path = make_photo(root / "scans" / "a.jpg", size=(384, 256))
    make_photo(root / "scans" / "b.jpg", size=(384, 256))
    library.scan([root])
    before = photo_at(library, path).id
    resave(new := moved(path), turn)
    library.scan()
    assert photo_at(library, new).id == before


def test_swapped_names_follow_the_pictures(library, story, walk):
    before = ids_by_name(library)
    walk[0].rename(spare := walk[0].with_name("spare"))
    walk[1].rename(walk[0])
    spare.rename(walk[1])
    library.scan()
    assert ids_by_name(library) == before | {
        "p00.jpg": before["p01.jpg"],
        "p01.jpg": before["p00.jpg"],
    }


def test_a_reused_name_is_a_new_photo(library, story, walk):
    make_photo(walk[1], "2023-01-01 09:00")
    report = library.scan()
    assert report.added == 1
    assert photo_at(library, walk[1]).id != story.sentences[1].photo.id
    assert "My own words." in words(library.stories.get(story.id, with_deleted=True))


def test_a_new_picture_takes_the_name_of_one_that_moved(library, root):
    path = make_photo(root / "scans" / "a.jpg", seed=1)
    library.scan([root])
    before = photo_at(library, path).id
    new = moved(path)
    make_photo(path, seed=2)
    library.scan()
    assert photo_at(library, new).id == before != photo_at(library, path).id


def test_copies_count_once_and_stand_in_for_each_other(library, story, root, walk):
    shutil.copytree(root / "walk", root / "copy")
    assert library.scan().photos == 5
    shutil.rmtree(root / "walk")
    assert library.scan().deleted == 0
    assert {photo.path.parent.name for photo in library.photos.each()} == {"copy"}
    assert words(library.stories.get(story.id)) == words(story)


def test_an_edited_copy_is_shown_in_place_of_its_original(library, story, walk):
    edited = walk[1].with_name("p01-edited.jpg")
    shutil.copy(walk[1], edited)
    resave(edited, crop)
    assert library.scan().photos == 5
    assert library.photos.get(story.sentences[1].photo.id).path == edited
    edited.unlink()
    library.scan()
    assert library.photos.get(story.sentences[1].photo.id).path == walk[1]


def test_equal_pixels_from_two_exposures_are_two_photos(library, root):
    make_album(root, count=3, seed=7)
    assert library.scan([root]).photos == 3


def test_a_date_corrected_in_another_program_moves_the_photo(library, story, walk):
    before = story.sentences[4].photo
    walk[4].write_bytes(walk[4].read_bytes().replace(b"2021:06:05", b"2019:06:05"))
    library.scan()
    after = library.photos.get(before.id)
    assert after.taken.year == 2019 and after.event_id != before.event_id
    assert library.events.get(before.event_id).photo_count == 4


def test_another_frame_of_a_burst_does_not_inherit_a_deleted_photo(library, story, walk):
    photo = story.sentences[1].photo
    walk[1].unlink()
    library.scan()
    make_photo(walk[1].with_name("other.jpg"), photo.taken)
    library.scan()
    assert library.photos.get(photo.id).deleted


def test_a_move_to_a_folder_that_is_scanned_alone(library, story, walk, tmp_path):
    (other := tmp_path.resolve() / "Archive").mkdir()
    new = walk[1].rename(other / "new.jpg")
    library.scan([other])
    assert library.photos.get(story.sentences[1].photo.id).path == new


def test_a_photo_with_a_hint_is_not_absorbed_by_its_twin(library, story, root, walk):
    (root / "edits").mkdir()
    shutil.copy(walk[1], edited := root / "edits" / "p01-edited.jpg")
    resave(edited, crop)
    library.scan()
    library.hints.set("photo", photo_at(library, edited).id, "Ana's first steps")
    shutil.copy(walk[1], root / "edits")
    library.scan()
    assert library.hints.get("photo", photo_at(library, edited).id) == "Ana's first steps"
