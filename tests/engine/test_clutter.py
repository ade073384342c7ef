import pytest
from PIL import Image, ImageDraw, ImageFont

from engine.clutter import ClutterDetector
from engine.photo import load_photo
from engine.runtime import Runtime

pytestmark = pytest.mark.real_models


@pytest.fixture(scope="module")
def flags():
    encoder = Runtime().encoder
    detector = ClutterDetector(encoder)
    return lambda pictures: detector.flags(encoder.embed_photos(pictures)).tolist()


def printed(lines, size, points):
    page = Image.new("RGB", size, "white")
    font = ImageFont.load_default(points)
    ImageDraw.Draw(page).multiline_text((20, 20), "\n".join(lines), "black", font, spacing=12)
    return page


def test_a_receipt_on_a_table_and_a_letter_are_clutter(flags):
    items = [f"{item:<24}2.{len(item)}0" for item in ["MILK", "BREAD", "EGGS", "COFFEE"] * 3]
    slip = printed(["CITY MARKET", "", *items, "", "TOTAL   29.70"], (240, 500), 18)
    receipt = slip.rotate(8, Image.Resampling.BICUBIC, expand=True, fillcolor="saddlebrown")
    letter = printed(
        ["We write to confirm the renewal of your policy this year."] * 24, (400, 600), 13
    )
    assert flags([receipt, letter]) == [True, True]


def test_road_signs_and_meals_are_photos(flags, shared_data):
    albums = [
        shared_data / "albums" / a for a in ("2019-04-19_lanzada-coast", "2016-04-02_tostones")
    ]
    photos = [load_photo(path, 512) for album in albums for path in album.glob("*.jpg")]
    assert set(flags(photos)) == {False}
