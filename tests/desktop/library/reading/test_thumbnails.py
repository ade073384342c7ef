import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageEnhance, ImageFilter

from desktop.library.reading import look_distance, make_preview, make_thumbnail
from desktop.library.reading.thumbnails import appearance
from engine.photo import UnreadablePhoto
from tests.pictures import make_photo, picture

seeds = st.integers(0, 10**6)


def test_a_thumbnail_is_upright_and_carries_no_metadata(tmp_path):
    source = make_photo(tmp_path / "a.jpg", size=(4032, 3024), orientation=6, position=(1, 2))
    make_thumbnail(source, tmp_path / "new/a.jpg")
    with Image.open(tmp_path / "new/a.jpg") as thumbnail:
        assert (thumbnail.format, thumbnail.size) == ("JPEG", (384, 512))
        assert not thumbnail.getexif()


def test_a_preview_gives_way_to_the_thumbnail(tmp_path):
    source = make_photo(tmp_path / "a.heic", size=(640, 480), thumbnails=[320])
    for make, width in ((make_preview, 320), (make_thumbnail, 512), (make_preview, 512)):
        make(source, tmp_path / "a.jpg")
        with Image.open(tmp_path / "a.jpg") as made:
            assert made.width == width


def test_an_unreadable_photo_leaves_nothing(tmp_path):
    (tmp_path / "a.jpg").write_text("No.")
    with pytest.raises(UnreadablePhoto):
        make_thumbnail(tmp_path / "a.jpg", tmp_path / "b.jpg")
    assert [path.name for path in tmp_path.iterdir()] == ["a.jpg"]


@given(seeds)
def test_blur_and_shake_cost_more_sharpness_than_dim_light(seed):
    sharp = picture(seed, (240, 160))
    dim = appearance(ImageEnhance.Brightness(sharp).enhance(0.4)).sharpness
    for blur in (ImageFilter.GaussianBlur(1.5), ImageFilter.BoxBlur((2, 0))):
        assert appearance(sharp.filter(blur)).sharpness < 0.6 * dim


@pytest.mark.parametrize("size", [(1, 1), (512, 3), (64, 64)])
def test_a_blank_picture_has_no_sharpness(size):
    assert appearance(Image.new("RGB", size, "grey")).sharpness == 0


@given(seeds, st.sampled_from(Image.Transpose))
def test_a_look_survives_turning_and_resizing(seed, turn):
    look = appearance(picture(seed, (384, 256))).look
    turned = appearance(picture(seed, (192, 128)).transpose(turn)).look
    assert 0 <= look < 2**63
    assert look_distance(look, turned, any_turn=True) < 10
    assert look_distance(look, appearance(picture(seed + 1)).look, any_turn=True) >= 10
