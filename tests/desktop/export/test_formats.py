import json
import re
import shutil
import zipfile
from pathlib import Path

import docx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from desktop.export.chapter import printable
from desktop.export.formats import FORMATS
from desktop.export.md import escape
from desktop.export.txt import story_text
from tests.desktop.export.readers import Page, markdown, read

ILLUSTRATED = ["pdf", "html", "docx", "md"]
MARKUP = "<script>a</script> *b* [c](d) &amp; {{e}}"
SCRIPTS = [
    "Café office naïve",
    "日本語の物語",
    "שלום עולם",
    "مرحبا بالعالم",
    "We all loved it 🎉👨‍👩‍👧 so much",
]


def exported(cli, out, name, *args):
    report = cli.json("export", "--format", name, "--out", out / f"my book.{name}", *args)
    return Path(report["path"]), report["warnings"]


def pixels(image):
    return np.asarray(image.convert("RGB").resize((12, 12), Image.Resampling.BOX), float)


@pytest.mark.parametrize("name", FORMATS)
def test_words_in_any_script_survive_and_markup_stays_text(cli, library, rome, out, name):
    ids = [line.photo.id for line in rome.sentences]
    texts = [f"{text}\x07" for text in SCRIPTS]
    library.stories.edit(rome.id, MARKUP, dict(zip(ids, texts, strict=True)))
    text, _ = read(exported(cli, out, name)[0])
    for expected in (MARKUP, *SCRIPTS, "Rome", "Day in Paris", "Paris sentence 4."):
        assert expected in text
    assert "\x07" not in text
    assert text.index(SCRIPTS[0]) < text.index("Paris sentence 0.")


@pytest.mark.parametrize("name", ILLUSTRATED)
def test_pictures_are_upright_in_order_and_bare(cli, rome, out, name):
    text, pictures = read(exported(cli, out, name, rome.id)[0])
    assert "10 August 2023 · Rome" in text
    assert [p.width > p.height for p in pictures] == [True, False, True, True, True]
    for picture, line in zip(pictures, rome.sentences, strict=True):
        with Image.open(line.photo.path) as original:
            assert abs(pixels(picture) - pixels(ImageOps.exif_transpose(original))).mean() < 6
        assert [marker for marker, _ in picture.applist] == ["APP0"]


@pytest.mark.parametrize("name", FORMATS)
def test_no_path_or_position_leaks(cli, library, out, tmp_path, name):
    path, _ = exported(cli, out, name)
    data = path.read_bytes()
    if name == "docx":
        with zipfile.ZipFile(path) as archive:
            data = b"".join(map(archive.read, archive.namelist()))
    for secret in (tmp_path.name, "Private Camera", '"lat"'):
        assert secret.encode() not in data


@pytest.mark.parametrize("name", FORMATS)
def test_hidden_and_deleted_photos_stay_out(cli, library, rome, out, name):
    library.hiding.hide_photos([rome.sentences[0].photo.id])
    rome.sentences[2].photo.path.unlink()
    library.scan()
    path, warnings = exported(cli, out, name, rome.id)
    text, pictures = read(path)
    assert re.findall(r"Rome sentence (\d)", text) == ["1", "3", "4"]
    assert len(pictures) == (3 if name in ILLUSTRATED else 0)
    assert not warnings


@pytest.mark.parametrize("name", FORMATS)
def test_a_story_that_outlived_its_photos_exports_as_words(cli, library, rome, out, name):
    library.stories.edit(rome.id, "Kept")
    shutil.copy(rome.sentences[0].photo.thumbnail, rome.sentences[0].photo.path.parent / "new.jpg")
    for line in rome.sentences:
        line.photo.path.unlink()
    library.scan()
    text, pictures = read(exported(cli, out, name, rome.id)[0])
    assert "Kept" in text and "Rome sentence 4." in text and not pictures


@pytest.mark.parametrize("name", ILLUSTRATED)
def test_an_offline_photo_falls_back_to_its_thumbnail_and_says_so(cli, rome, photos, out, name):
    photos.rename(photos.with_name("unplugged"))
    rome.sentences[4].photo.thumbnail.unlink()
    path, warnings = exported(cli, out, name, rome.id)
    text, pictures = read(path)
    assert [max(picture.size) for picture in pictures] == [512] * 4
    assert text.count("the original photo was offline") >= 4 and "Rome sentence 4." in text
    assert warnings[0].startswith("4 photos are offline")
    assert warnings[1].startswith("1 photo was left out")


def test_text_is_prose_and_the_clipboard_gets_the_same(cli, library, rome, out):
    first, second = (line.photo.id for line in rome.sentences[:2])
    library.stories.edit(rome.id, "Two\nlines", {first: "No full stop", second: ""})
    expected = (
        "Two lines\n10 August 2023 · Rome\n\n"
        "No full stop\nRome sentence 2. Rome sentence 3. Rome sentence 4.\n"
    )
    assert exported(cli, out, "txt", rome.id)[0].read_text("utf-8") == expected
    assert story_text(library.stories.get(rome.id)) == expected


def test_the_page_needs_nothing_else(cli, library, rome, out):
    library.stories.edit(rome.id, MARKUP)
    page = Page(exported(cli, out, "html")[0].read_text("utf-8"))
    assert not page.tags & {"script", "link", "iframe"}
    assert len(page.sources) == 10 and all(s.startswith("data:") for s in page.sources)


def test_word_gets_styles_paper_and_direction(cli, library, rome, out):
    library.stories.edit(rome.id, SCRIPTS[2])
    document = docx.Document(str(exported(cli, out, "docx", "--paper", "letter")[0]))
    headings = [p for p in document.paragraphs if p.style.name == "Heading 1"]
    assert [(p.text, bool(p.runs[0].font.rtl)) for p in headings] == [
        (SCRIPTS[2], True),
        ("Day in Paris", False),
    ]
    assert document.sections[0].page_width.inches == 8.5


def test_every_json_field_is_documented(cli, rome, out):
    value = json.loads(exported(cli, out, "json", "--locations")[0].read_bytes())
    story = value["stories"][0]
    photo = story["photos"][0]
    assert (photo["path"], round(photo["lat"], 1)) == (str(rome.sentences[0].photo.path), 41.9)
    assert (story["writer"], story["start"]) == ("mine", "2023-08-10T09:00:00")
    manual = (Path(__file__).parents[3] / "docs" / "export.md").read_text("utf-8")
    assert [key for key in (*value, *story, *photo) if f"`{key}`" not in manual] == []


@given(st.lists(st.sampled_from([*"\\`*_[]()<>#|~!&;-+=:.1 a\n", "amp", "    ", "http://x"])))
def test_escaped_markdown_shows_as_it_was_typed(pieces):
    text = printable("".join(pieces))
    page = markdown(escape(text))
    assert page.tags <= {"p", "br"}
    assert page.text.split() == text.split()
