import io
import pickle
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from engine.photo import UnreadablePhoto, load_photo
from tests.pictures import make_photo, picture


def difference(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()


def loaded_colour(path, image, **options):
    image.save(path, **options)
    return pytest.approx(load_photo(path).getpixel((4, 4)), abs=4)


@pytest.mark.parametrize(
    "suffix", ["jpg", "mpo", "png", "webp", "tif", "gif", "bmp", "avif", "heic"]
)
def test_each_format_gives_its_picture(tmp_path, suffix):
    path = make_photo(tmp_path / f"a.{suffix}", seed=1, size=(384, 256))
    photo = load_photo(path, 192)
    assert (photo.mode, photo.size, photo.info) == ("RGB", (192, 128), {})
    assert difference(photo, picture(1, (192, 128))) < 8


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "avif", "heic"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright_once(tmp_path, suffix, orientation):
    upright = picture(2, (192, 128))
    upright.getexif()[ExifTags.Base.Orientation] = orientation
    upright = ImageOps.exif_transpose(upright)
    path = make_photo(tmp_path / f"a.{suffix}", seed=2, size=(192, 128), orientation=orientation)
    assert difference(load_photo(path), upright) < 15
    assert difference(load_photo(path, 96), upright.reduce(2)) < 15


@given(st.integers(1, 1200), st.integers(1, 1200), st.integers(1, 600))
def test_a_photo_is_reduced_to_fit_and_never_enlarged(tmp_path_factory, width, height, longest):
    path = make_photo(tmp_path_factory.getbasetemp() / "fit.jpg", size=(width, height))
    size = load_photo(path, longest).size
    scale = min(1, longest / max(width, height))
    assert max(size) == min(longest, max(width, height))
    assert size == pytest.approx((width * scale, height * scale), abs=1)


def test_content_decides_the_format(tmp_path):
    path = make_photo(tmp_path / "a.png", seed=1).rename(tmp_path / "a.jpg")
    assert difference(load_photo(path), picture(1)) == 0


def test_deep_grey_is_scaled_and_not_clipped(tmp_path):
    values = np.full((8, 8), 16384, np.uint16)
    values[0, 0] = 65535
    assert loaded_colour(tmp_path / "a.png", Image.fromarray(values)) == (64, 64, 64)
    assert loaded_colour(tmp_path / "a.tif", Image.fromarray(values >> 4)) == (64, 64, 64)


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_transparency_becomes_white(tmp_path, mode):
    assert loaded_colour(tmp_path / "a.png", Image.new(mode, (8, 8))) == (255, 255, 255)


def test_cmyk_is_not_inverted(tmp_path):
    red = Image.new("CMYK", (8, 8), (0, 255, 255, 0))
    assert loaded_colour(tmp_path / "a.jpg", red) == (255, 0, 0)


def test_a_broken_profile_counts_as_none(tmp_path):
    image = Image.new("RGB", (8, 8), (200, 100, 50))
    assert loaded_colour(tmp_path / "a.png", image, icc_profile=b"nonsense") == (200, 100, 50)


def test_display_p3_by_profile(tmp_path, shared_data):
    with Image.open(shared_data / "formats/pillow_heif/heif_other/pug.heic") as iphone:
        profile = iphone.info["icc_profile"]
    image = Image.new("RGB", (8, 8), (200, 100, 50))
    assert loaded_colour(tmp_path / "a.png", image, icc_profile=profile) == (215, 93, 31)


@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "shown"),
    [
        (12, 13, (200, 100, 50), (215, 93, 31)),
        (9, 16, (97,) * 3, (99,) * 3),  # ITU-R BT.2408's grey card, 26 nits, in PQ and in HLG.
        (9, 18, (97,) * 3, (101,) * 3),
    ],
)
def test_colours_named_by_number(tmp_path, primaries, transfer, stored, shown):
    options = {"color_primaries": primaries, "transfer_characteristics": transfer, "quality": 95}
    assert (
        loaded_colour(tmp_path / "a.heic", Image.new("RGB", (64, 64), stored), **options) == shown
    )


def test_a_cameras_adobe_rgb(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.IFD.Interop: {1: "R03"}}
    image = Image.new("RGB", (8, 8), (200, 100, 50))
    assert loaded_colour(tmp_path / "a.jpg", image, exif=exif) == (227, 100, 42)


def test_raw_files_load_from_their_preview_or_their_sensor(shared_data):
    formats = shared_data / "formats"
    crw = formats / "digicam_corpus/Canon/PowerShot S40/CRW_0113.CRW"
    assert difference(load_photo(crw, 128), load_photo(crw.with_suffix(".THM"), 128)) < 8
    assert (
        max(load_photo(formats / "digicam_corpus/Kodak/DC120/DC120IMG/P003913.KDC", 512).size)
        == 512
    )


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_200_megapixels_and_a_panorama_load(tmp_path):
    for size, reduced in (((16320, 12240), (512, 384)), ((30000, 600), (512, 10))):
        Image.new("L", size, 90).save(tmp_path / "a.jpg")
        assert load_photo(tmp_path / "a.jpg", 512).size == reduced


def test_a_picture_past_the_limit_is_refused_from_its_header(tmp_path):
    data = bytearray(make_photo(tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", 20000, 15001)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(UnreadablePhoto, match="larger than 300 megapixels"):
        load_photo(tmp_path / "a.png")


def test_a_cut_jpeg_loads_while_most_of_it_is_there(tmp_path):
    path = make_photo(tmp_path / "a.jpg", size=(640, 480))
    data = path.read_bytes()
    path.write_bytes(data[: len(data) * 9 // 10])
    assert load_photo(path, 320).size == (320, 240)
    path.write_bytes(data[: len(data) // 4])
    with pytest.raises(UnreadablePhoto, match="more than half"):
        load_photo(path, 320)


@pytest.mark.parametrize("name", ["a.jpg", "a.heic", "a.nef"])
def test_what_is_no_picture_gets_one_line(tmp_path, name):
    with pytest.raises(UnreadablePhoto, match="no such file") as missing:
        load_photo(tmp_path / name)
    (tmp_path / name).write_text("Not a picture. " * 20)
    with pytest.raises(UnreadablePhoto, match="damaged") as damaged:
        load_photo(tmp_path / name)
    assert missing.value.passing and not damaged.value.passing
    assert str(pickle.loads(pickle.dumps(damaged.value))) == str(damaged.value)


def test_postscript_is_never_run(tmp_path):
    buffer = io.BytesIO()
    picture().save(buffer, "EPS")
    (tmp_path / "a.jpg").write_bytes(buffer.getvalue())
    with pytest.raises(UnreadablePhoto, match="not a picture"):
        load_photo(tmp_path / "a.jpg")
