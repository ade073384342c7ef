import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL.ExifTags import Base

from desktop.library.reading import Taken
from desktop.library.reading.dates import parse_stamp
from desktop.library.reading.names import stamp_from_name
from tests.pictures import make_photo, xmp

at = datetime.fromisoformat
TOKYO = (35.68, 139.76)


def write_takeout(photo, utc, position=(0, 0)):
    fields = {
        "photoTakenTime": {"timestamp": str(int(at(utc).replace(tzinfo=UTC).timestamp()))},
        "geoData": {"latitude": position[0], "longitude": position[1]},
    }
    photo.with_name(photo.name + ".json").write_text(json.dumps(fields))


def test_each_source_gives_way_to_the_one_above(tmp_path, read):
    path = make_photo(tmp_path / "a.jpg", modified="2015-05-05T05:05:05")
    taken = read(path).taken
    assert (taken.local, taken.source, taken.weak) == (at("2015-05-05T05:05:05"), "file", True)
    path = path.rename(tmp_path / "IMG_20140404_040404.jpg")
    assert read(path).taken == Taken(at("2014-04-04T04:04:04"), None, "name")
    write_takeout(path, "2013-03-03T23:03:03", TOKYO)
    assert read(path).taken == Taken(at("2013-03-04T08:03:03"), 540, "takeout")
    make_photo(path, "2012-02-02T02:02:02", offset="-03:30")
    assert read(path).taken == Taken(at("2012-02-02T02:02:02"), -210, "exif")
    path.with_suffix(".xmp").write_bytes(xmp(taken="1919-06-01T01:01:01+01:00"))
    assert read(path).taken == Taken(at("1919-06-01T01:01:01"), 60, "sidecar")


@pytest.mark.parametrize(
    "text",
    [
        "0000:00:00 00:00:00",
        "    :  :     :  :  ",
        "1970:01:01 01:00:00",
        "1980:01:01 00:00:00",
        "2000:01:01 00:03:12",
        "2002:12:08 12:00:00",
        "2008:01:01 00:00:00",
        "2019:02:30 10:00:00",
        "2019:02:03 25:00:00",
        "1601:01:01 00:00:00",
        "2199:05:05 10:00:00",
    ],
)
def test_false_dates_fall_through(tmp_path, read, text):
    path = make_photo(tmp_path / "20140404_040404.jpg", tags={Base.DateTimeOriginal: text})
    assert read(path).taken.source == "name"


def test_an_old_scan_keeps_its_date(tmp_path, read):
    path = make_photo(tmp_path / "a.jpg", "1919-01-01T00:00:00")
    assert read(path).taken == Taken(at("1919-01-01"), None, "exif")


def test_a_year_or_a_day_alone_is_weak(tmp_path, read):
    path = make_photo(tmp_path / "a.jpg", "2020-02-02T10:00:00")
    path.with_suffix(".xmp").write_bytes(xmp(taken="1955"))
    assert read(path).taken == Taken(at("1955-01-01T12:00"), None, "sidecar", weak=True)
    assert read(make_photo(tmp_path / "IMG-20200304-WA0012.jpg")).taken.weak


@pytest.mark.parametrize("repeated", ["2020-02-02", "2020-02-02T10:00:00", "2020-02-02T08:00:00Z"])
def test_a_sidecar_that_repeats_the_time_loses_nothing(tmp_path, read, repeated):
    path = make_photo(tmp_path / "a.jpg", "2020-02-02T10:00:00", offset="+02:00")
    path.with_suffix(".xmp").write_bytes(xmp(taken=repeated))
    assert read(path).taken == Taken(at("2020-02-02T10:00:00"), 120, "sidecar")


def test_a_name_reveals_the_offset_of_a_takeout_time(tmp_path, read):
    path = make_photo(tmp_path / "IMG_20200202_153000.jpg")
    write_takeout(path, "2020-02-02T10:00:01")
    assert read(path).taken == Taken(at("2020-02-02T15:30:01"), 330, "takeout")


def test_a_pixel_name_is_in_utc(tmp_path, read):
    path = make_photo(tmp_path / "PXL_20231006_063000139.MP.jpg", position=TOKYO)
    assert read(path).taken == Taken(at("2023-10-06T15:30:00"), 540, "name")


@pytest.mark.parametrize(
    "stem",
    [
        "IMG_20210304_130545",
        "IMG20210304130545",
        "20210304_130545(1)",
        "2021-03-04 13.05.45",
        "WhatsApp Image 2021-03-04 at 13.05.45 (2)",
        "WhatsApp Image 2021-03-04 at 1.05.45 PM",
        "signal-2021-03-04-130545",
        "signal-2021-03-04-13-05-45-123",
        "photo_2021-03-04_13-05-45",
        "photo_12@04-03-2021_13-05-45",
        "Screenshot_20210304-130545_Maps",
        "Screenshot 2021-03-04 at 1.05.45\u202fPM",
        "Screenshot from 2021-03-04 13-05-45",
        "Captura de pantalla 2021-03-04 a las 13.05.45",
        "FB_IMG_1614863145123",
    ],
)
def test_names_with_a_time(stem):
    stamp = stamp_from_name(stem.lower())
    assert stamp.time.replace(tzinfo=None) == at("2021-03-04T13:05:45") and not stamp.day_only


@pytest.mark.parametrize(
    "stem",
    ["IMG_2021", "04-03-2021", "20211304", "120210304", "20110304-7f3a-4b1c-9d2e-0a1b2c3d4e5f"],
)
def test_names_without_a_date(stem):
    assert stamp_from_name(stem.lower()) is None


@given(st.datetimes(datetime(1830, 1, 1), datetime(2024, 1, 1)).filter(lambda t: 1 < t.day < 8))
def test_every_spelling_gives_the_same_time(time):
    for pattern in (
        "%Y:%m:%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%S.%f",
        "%Y/%m/%d %H:%M:%S",
        "%Y%m%d %H%M%S",
    ):
        assert parse_stamp(time.strftime(pattern)).time == time.replace(microsecond=0)


@pytest.mark.parametrize("text", ["1904", "1970", "1980", "1980-01", "2000"])
def test_a_year_alone_is_no_unset_clock(tmp_path, read, text):
    path = make_photo(tmp_path / "scan.jpg", "2020-02-02T10:00:00")
    path.with_suffix(".xmp").write_bytes(xmp(taken=text))
    assert read(path).taken == Taken(at(f"{text[:4]}-01-01T12:00"), None, "sidecar", weak=True)


def test_an_edited_copy_keeps_the_date_of_its_own_sidecar(tmp_path, read):
    original = make_photo(tmp_path / "scan.jpg", "2020-02-02T10:00:00")
    edited = make_photo(tmp_path / "scan-Edit.jpg", "2020-02-02T10:00:00")
    edited.with_suffix(".xmp").write_bytes(xmp(taken="1955-06-07T08:09:10"))
    assert read(edited).taken == Taken(at("1955-06-07T08:09:10"), None, "sidecar")
    assert read(edited).shot == read(original).shot


@pytest.mark.parametrize("name", ["20190704_183012345_iOS.jpg", "20190704_183012000_iOS 1.jpg"])
def test_a_onedrive_name_is_in_utc(tmp_path, read, name):
    path = make_photo(tmp_path / name, position=TOKYO)
    assert read(path).taken == Taken(at("2019-07-05T03:30:12"), 540, "name")


def test_a_download_s_numbers_are_no_date():
    assert stamp_from_name("20190704_183012345_1234567890_n") is None


def test_a_onedrive_photo_that_was_scanned_without_its_date_is_read_again(
    library, root, monkeypatch
):
    make_photo(root / "20190704_183012345_iOS.jpg", position=TOKYO)
    make_photo(root / "plain.jpg", "2020-02-02T10:00:00")
    with monkeypatch.context() as earlier:
        earlier.setattr("desktop.library.reading.metadata.stamp_from_name", lambda stem: None)
        earlier.setattr("desktop.library.reading.companions.from_onedrive", lambda stem: False)
        library.scan([root])
    before = {photo.id for photo in library.photos.each()}
    assert library.scan().changed == 1
    assert {photo.id for photo in library.photos.each()} == before
    assert next(iter(library.photos.each())).taken == at("2019-07-05T03:30:12")
