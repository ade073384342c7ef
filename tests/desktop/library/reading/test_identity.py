import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import Base

from desktop.library.reading import read_metadata, walk
from tests.pictures import make_photo, retag

TIME = "2020-01-02T03:04:05"
EXPOSED = {"camera": "K1", "tags": {Base.FNumber: 2.8}}


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "gif", "avif", "heic"])
def test_content_follows_the_picture_and_not_its_metadata(tmp_path, read, suffix):
    plain = read(make_photo(tmp_path / f"a.{suffix}", seed=1))
    tagged = read(make_photo(tmp_path / f"b.{suffix}", seed=1, camera="K1", rating=3, comment="Hi"))
    other = read(make_photo(tmp_path / f"c.{suffix}", seed=2))
    assert plain.content == tagged.content != other.content


def test_a_jpeg_turned_by_its_flag_keeps_its_content(tmp_path, read):
    before = read(make_photo(tmp_path / "a.jpg", TIME, seed=1))
    retag(make_photo(tmp_path / "a.jpg", TIME, seed=1, orientation=3), rating=5)
    after = read(tmp_path / "a.jpg")
    assert after.content == before.content and after.orientation != before.orientation


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs ExifTool")
def test_real_files_keep_their_content_when_exiftool_tags_them(tmp_path, shared_data):
    folder = shutil.copytree(shared_data / "formats", tmp_path / "f", copy_function=shutil.copyfile)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o700)
    before = {file.path: read_metadata(file).content for file in walk(folder)}
    edits = ["-XMP:Rating=2", "-EXIF:Artist=Somebody else", "-Orientation#=8"]
    subprocess.run(
        ["exiftool", "-r", "-m", "-overwrite_original", *edits, folder], capture_output=True
    )
    after = {file.path: read_metadata(file) for file in walk(folder)}
    assert sum(found.rating == 2 for found in after.values()) > 55
    assert {path: found.content for path, found in after.items()} == before


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "bmp"])
@given(x=st.integers(0, 480), y=st.integers(0, 480))
def test_a_small_change_anywhere_is_another_picture(tmp_path_factory, read, suffix, x, y):
    folder = tmp_path_factory.getbasetemp() / "changes"
    image = Image.fromarray(np.random.default_rng(0).integers(0, 256, (512, 512), np.uint8))
    before = read(make_photo(folder / f"a.{suffix}", image=image))
    image.paste(255, (x, y, x + 32, y + 32))
    assert read(make_photo(folder / f"a.{suffix}", image=image)).content != before.content


def test_capture_outlives_re_encoding(tmp_path, read):
    one = read(make_photo(tmp_path / "a.jpg", TIME, **EXPOSED))
    turned = read(make_photo(tmp_path / "b.jpg", TIME, size=(64, 96), **EXPOSED))
    later = read(make_photo(tmp_path / "c.jpg", "2020-01-02T03:04:06", **EXPOSED))
    assert one.capture == turned.capture != later.capture
    assert one.shot != turned.shot


@pytest.mark.parametrize(
    "name", ["IMG_0001-edited.jpg", "IMG_E0001.JPG", "IMG_0001-Edit-2.tif", "IMG_0001~2.jpg"]
)
def test_an_edited_copy_is_the_same_shot_and_is_shown(tmp_path, read, name):
    original = read(make_photo(tmp_path / "IMG_0001.jpg", TIME, position=(1, 2), **EXPOSED))
    edited = read(make_photo(tmp_path / name))
    assert (edited.shot, edited.taken, edited.lat) == (original.shot, original.taken, 1)
    assert edited.rank > original.rank


def test_a_shared_name_alone_joins_nothing(tmp_path, read):
    paths = [
        make_photo(tmp_path / "IMG_0001.jpg", TIME, **EXPOSED),
        make_photo(tmp_path / "IMG_E0001.jpg", "2021-01-02T03:04:05", **EXPOSED),
        make_photo(tmp_path / "IMG_0001.png"),
        *(make_photo(tmp_path / f"{name}.jpg") for name in ("tea", "tea-edit-1", "tea-edit-2")),
        *(make_photo(tmp_path / f"{name}.jpg") for name in ("201203~1", "201203~2")),
        make_photo(tmp_path / "roll 1/01.jpg", "1985-06-01T12:00:00", camera="Scanner"),
        make_photo(tmp_path / "roll 2/01.jpg", "1985-06-01T12:00:00", camera="Scanner"),
    ]
    assert len({read(path).shot for path in paths}) == len(paths)


@pytest.mark.parametrize(
    ("folder", "time", "paired"),
    [(".", "2019-06-06T07:29:52", True), ("JPEG", "2019-06-06T07:29:51", True), (".", TIME, False)],
)
def test_a_raw_file_joins_its_jpeg(tmp_path, read, shared_data, folder, time, paired):
    source = shared_data / "formats/photoprism/assets/examples/canon_eos_6d.dng"
    options = EXPOSED | {"camera": "Canon EOS 6D"}
    jpeg = read(make_photo(tmp_path / folder / "a.jpg", time, **options))
    raw = read(shutil.copyfile(source, tmp_path / "a.DNG"))
    assert (raw.shot == jpeg.shot) == paired and raw.rank < jpeg.rank
