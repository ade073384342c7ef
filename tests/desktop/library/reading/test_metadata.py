import csv
import json
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL.ExifTags import Base

from desktop.library.reading import PhotoFile, read_metadata, walk
from engine.photo import UnreadablePhoto, load_photo
from tests.pictures import add_segment, make_photo, xmp

FORMATS = ["jpg", "png", "webp", "avif", "heic"]
LONG = "A name so long that Takeout clips the sidecar of it"


def test_the_sample_photos_agree_with_exiftool(shared_data):
    with (shared_data / "photos.csv").open(encoding="utf-8") as table:
        rows = {shared_data / row["path"]: row for row in csv.DictReader(table)}
    files = [
        file for file in walk(shared_data) if isinstance(file, PhotoFile) and file.path in rows
    ]
    others = {path.suffix for path in rows.keys() - {file.path for file in files}}
    assert others == {".json", ".xmp", ".mov", ".THM"}
    for file in files:
        row, found = rows[file.path], read_metadata(file)
        if row["taken"][:4] > "0000":
            assert f"{found.taken.local:%Y:%m:%d %H:%M:%S}" == row["taken"][:19], file.path
            assert not found.taken.weak
        if row["offset"]:
            hours, minutes = row["offset"].split(":")
            assert found.taken.offset_minutes == int(hours) * 60 + int(hours[0] + minutes)
        expected = [float(row[key] or 0) or None for key in ("lat", "lon")]
        assert [found.lat, found.lon] == pytest.approx(expected, abs=1e-5), file.path


@pytest.mark.parametrize("suffix", FORMATS)
def test_what_a_photo_carries_is_read(tmp_path, read, suffix):
    words = {"caption": "Zoë & <me>", "keywords": ("été", "sea"), "people": ("Zoë",), "rating": 4}
    path = tmp_path / f"a.{suffix}"
    make_photo(path, "2020-01-02T03:04:05", position=(-33.5, -70.25), orientation=6, **words)
    found = read(path)
    assert {key: getattr(found, key) for key in words} == words
    assert (found.lat, found.lon, found.taken.local.second) == (-33.5, -70.25, 5)
    assert (found.width, found.height) == load_photo(path).size == (64, 96)


def test_exif_after_the_pixels_of_a_png(tmp_path, read):
    path = make_photo(tmp_path / "a.png", "2020-01-02T03:04:05", orientation=6)
    data = path.read_bytes()
    start, end = data.index(b"eXIf") - 4, data.index(b"IDAT") - 4
    path.write_bytes(data[:start] + data[end:-12] + data[start:end] + data[-12:])
    assert (read(path).taken.source, read(path).width) == ("exif", 64)


@given(st.floats(-90, 90), st.floats(-180, 180))
def test_positions_survive_except_zero(tmp_path_factory, read, lat, lon):
    found = read(make_photo(tmp_path_factory.mktemp("gps") / "a.jpg", position=(lat, lon)))
    expected = (lat, lon) if max(abs(lat), abs(lon)) >= 1e-4 else (None, None)
    assert (found.lat, found.lon) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("declared", "encoding"), [(b"", "cp1252"), (b"\x1b%G", "utf-8")])
def test_iptc(tmp_path, read, declared, encoding):
    texts = [(120, "Café"), (25, "été"), (25, "sea"), (55, "19550607"), (60, "080910+0100")]
    fields = [(1, 90, declared)] + [(2, number, text.encode(encoding)) for number, text in texts]
    data = b"".join(struct.pack(">3BH", 0x1C, *ids, len(value)) + value for *ids, value in fields)
    path = make_photo(tmp_path / "a.jpg")
    add_segment(path, 0xED, b"Photoshop 3.0\08BIM\4\4\0\0" + len(data).to_bytes(4) + data)
    found = read(path)
    assert (found.caption, found.keywords) == ("Café", ("été", "sea"))
    assert (str(found.taken.local), found.taken.offset_minutes) == ("1955-06-07 08:09:10", 60)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sidecar_overrules_the_photo(tmp_path, read, encoding):
    path = make_photo(
        tmp_path / "a.JPG", caption="Old", rating=5, keywords=["kept"], position=(1, 2)
    )
    more = """
        <exif:GPSLatitude>33,30.0S</exif:GPSLatitude><exif:GPSLongitude>70,15,0W</exif:GPSLongitude>
        <r:Regions xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/"
          rdf:parseType="Resource"><r:RegionList><rdf:Bag>
          <rdf:li><rdf:Description r:Name="Zoë" r:Type="Face"/></rdf:li>
          <rdf:li rdf:parseType="Resource"><r:Name>Ana</r:Name><r:Type>Face</r:Type></rdf:li>
          <rdf:li r:Name="12345" r:Type="BarCode"/>
        </rdf:Bag></r:RegionList></r:Regions>"""
    packet = xmp(caption="New", rating=0, more=more).decode()
    (tmp_path / "a.jpg.XMP").write_text(packet, encoding=encoding)
    found = read(path)
    assert (found.caption, found.rating, found.keywords) == ("New", None, ("kept",))
    assert (found.people, found.lat, found.lon) == (("Zoë", "Ana"), -33.5, -70.25)


@pytest.mark.parametrize(
    ("caption", "kept"),
    [
        ("OLYMPUS DIGITAL CAMERA   ", False),
        ("DCIM\\100GOPRO", False),
        ("IMG_1234", False),
        ("My first digital camera", True),
        ("Rome2019", True),
        ("🎉", True),
    ],
)
def test_only_a_persons_words_are_a_caption(tmp_path, read, caption, kept):
    assert read(make_photo(tmp_path / "a.jpg", caption=caption)).caption == (
        caption if kept else None
    )


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.json"),
        ("a.JPG", "a.JPG.supplemental-metadata.json"),
        ("a.jpg", "a.jpg.supplemental-me.json"),
        ("a.jpg", "a.jpg..json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-bearbeitet(1).jpg", "a.jpg(1).json"),
        (f"{LONG[:47]}.jpg", f"{LONG[:46]}.json"),
        (f"{LONG[:44]}.jpg", f"{LONG[:44]}.j.json"),
        (f"{LONG[:47]}(2).jpg", f"{LONG[:46]}(2).json"),
    ],
)
def test_takeout(tmp_path, read, photo, sidecar):
    fields = {"description": "Tea", "people": [{"name": "Zoë"}], "favorited": True}
    (tmp_path / sidecar).write_text(
        json.dumps(fields | {"title": photo, "photoTakenTime": {"a": 1}})
    )
    (tmp_path / "métadonnées.json").write_text('{"title": "Spring"}')
    found = read(make_photo(tmp_path / photo))
    assert (found.caption, found.people, found.rating, found.album) == (
        "Tea",
        ("Zoë",),
        5,
        "Spring",
    )


def test_a_numbered_copy_does_not_take_the_first_photos_json(tmp_path, read):
    (tmp_path / "a.jpg.json").write_text('{"description": "Tea"}')
    assert read(make_photo(tmp_path / "a(1).jpg")).caption is None


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.xmp", "<x:xmpmeta", "not valid XMP"),
        ("a.xmp", '<!DOCTYPE a [<!ENTITY e SYSTEM "a.jpg">]><a>&e;</a>', "not valid XMP"),
        ("a.jpg.json", '{"title": ', "not valid JSON"),
    ],
)
def test_a_broken_sidecar_is_listed_and_the_photo_is_read(tmp_path, read, name, text, reason):
    (tmp_path / name).write_text(text)
    found = read(make_photo(tmp_path / "a.jpg", caption="Kept"))
    (skipped,) = found.skipped
    assert (found.caption, skipped.path.name) == ("Kept", name) and reason in skipped.reason


def test_screenshots(tmp_path, read):
    marked = {Base.UserComment: b"ASCII\0\0\0Screenshot"}
    assert read(make_photo(tmp_path / "a.png", tags=marked)).screenshot
    assert read(make_photo(tmp_path / "Bildschirmfoto 1.png")).screenshot
    assert not read(make_photo(tmp_path / "b.png")).screenshot
    assert not read(make_photo(tmp_path / "Screenshots/a.jpg", tags={Base.FNumber: 2.8})).screenshot


@pytest.mark.parametrize("suffix", [*FORMATS, "gif", "bmp"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damage_anywhere_gives_a_result_or_a_reason(tmp_path, read, suffix):
    path = tmp_path / f"a.{suffix}"
    sound = make_photo(path, "2020-01-02T03:04:05", position=(1, 2), caption="Tea").read_bytes()

    @given(
        st.dictionaries(st.integers(0, min(len(sound), 1200) - 1), st.integers(0, 255), max_size=4)
    )
    def check(changes):
        path.write_bytes(bytes(changes.get(at, byte) for at, byte in enumerate(sound)))
        try:
            assert read(path).width > 0
        except UnreadablePhoto as error:
            assert "\n" not in str(error)

    check()


def test_apple_photos_puts_the_hemisphere_in_a_property_of_its_own(tmp_path, read):
    path = make_photo(tmp_path / "a.jpg")
    fields = {"Latitude": 33.5, "LatitudeRef": "S", "Longitude": 70.25, "LongitudeRef": "W"}
    more = "".join(f"<exif:GPS{key}>{value}</exif:GPS{key}>" for key, value in fields.items())
    path.with_suffix(".xmp").write_bytes(xmp(more=more))
    assert (read(path).lat, read(path).lon) == (-33.5, -70.25)


@pytest.mark.parametrize("ending", [b"&#xD;", b"&#xD;&#xA;", b"&#xA;"])
def test_a_captions_lines_stay_apart(tmp_path, read, ending):
    path = make_photo(tmp_path / "a.jpg")
    path.with_suffix(".xmp").write_bytes(xmp(caption="At sea|Ana steers").replace(b"|", ending))
    assert read(path).caption == "At sea\nAna steers"


def test_a_jpeg_with_the_name_of_a_raw_file(tmp_path, read):
    path = make_photo(tmp_path / "a.jpg", "2020-01-02T03:04:05", orientation=6)
    found = read(path := path.rename(tmp_path / "a.DNG"))
    assert (found.width, found.height) == load_photo(path).size == (64, 96)
    assert found.taken.source == "exif"
