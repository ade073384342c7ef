import io

import numpy as np
import pytest
from PIL import Image

from engine.photo import load_photo
from engine.photo.heic_tiles import reduced_heic
from engine.photo.heif_items import HeifItems
from tests.pictures import make_photo, picture

SCENE = picture(4, (12, 8)).resize((330, 204), Image.Resampling.BICUBIC)


def tiled(folder, image=SCENE, **options):
    return make_photo(folder / "a.heic", image=image, **{"tile_size": 128} | options)


def both(path, by=6):
    """By the shortcut, and by libheif."""
    with Image.open(path) as opened, path.open("rb") as file:
        size = opened.width // by, opened.height // by
        return reduced_heic(opened, file, size), opened.resize(size)


def difference(one, other):
    return np.abs(np.asarray(one, int) - other).mean()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_matches_libheif(tmp_path, orientation):
    assert difference(*both(tiled(tmp_path, orientation=orientation))) < 1.5


@pytest.mark.parametrize("matrix", [1, 6])
@pytest.mark.parametrize("full_range", [0, 1])
def test_each_colour_coding_matches_libheif(tmp_path, matrix, full_range):
    path = tiled(tmp_path, matrix_coefficients=matrix, full_range_flag=full_range)
    assert difference(*both(path, 3)) < 1.5


@pytest.mark.parametrize(
    "options",
    [
        {"chroma": 444},
        {"matrix_coefficients": 9},
        {"tile_size": 0},
        {"image": SCENE.convert("RGBA")},
        {"image": SCENE.convert("L")},
    ],
)
def test_other_kinds_are_left_to_libheif(tmp_path, options):
    ours, theirs = both(path := tiled(tmp_path, **options))
    assert ours is None
    assert difference(load_photo(path, 55), theirs.convert("RGB")) < 1.5


@pytest.mark.parametrize("ending", [b"", bytes(200)])
def test_a_damaged_tile_is_left_to_libheif(tmp_path, ending):
    path = tiled(tmp_path)
    with Image.open(path) as opened, path.open("rb") as file:
        at, _ = max(span for _, span in HeifItems(file).locations())
        damaged = path.read_bytes()[:at] + ending * 50
        assert reduced_heic(opened, io.BytesIO(damaged), (55, 34)) is None


@pytest.mark.parametrize("name", ["arrow.heic", "pug.heic"])
def test_phones_photos_match_libheif(shared_data, name):
    assert difference(*both(next(shared_data.rglob(name)), 8)) < 1
