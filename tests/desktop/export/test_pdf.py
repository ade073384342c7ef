import os
import re
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops

from desktop.export.chapter import Passage, to_chapter
from desktop.export.formats import PAPERS
from desktop.export.pdf.page import Box, text_area
from desktop.export.pdf.story_pages import lay_out
from desktop.export.pdf.typesetting import Typesetter
from tests.desktop.export.readers import pdf_pages, poppler


def test_contents_give_the_page_on_which_each_story_starts(cli, library, rome, out):
    for number in range(24):
        story = library.streams.create([line.photo.id for line in rome.sentences[: 1 + number % 5]])
        library.stories.edit(story, f"Tale {number} here")
    cli.json("export", "--out", out / "a.pdf", "--title", "The Big Book")
    pages = pdf_pages(out / "a.pdf")
    assert "The Big Book" in pages[0] and pages[1].startswith("Contents")
    listing = poppler("pdftotext", "-layout", "-f", "2", "-l", "3", out / "a.pdf", "-")
    entries = re.findall(r"(Tale \d+ here|Day in \w+) +(\d+)", listing)
    assert len(entries) == 26
    for title, number in entries:
        page = pages[int(number) - 1]
        assert page.startswith(title) and page.split()[-1] == number


@pytest.mark.parametrize(("paper", "size"), [("a4", "(A4)"), ("letter", "(letter)")])
def test_paper(cli, rome, out, paper, size):
    cli.json("export", rome.id, "--out", out / "a.pdf", "--paper", paper)
    assert size in poppler("pdfinfo", out / "a.pdf")


def test_it_needs_no_display_and_the_title_is_drawn(library, rome, out):
    environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and "QT_" not in k}
    command = "from desktop.cli.main import main; main()"
    arguments = ["export", str(rome.id), "--out", out / "a.pdf"]
    subprocess.run([sys.executable, "-c", command, *arguments], env=environment, check=True)
    heading = ["-f", "2", "-l", "2", "-r", "72", "-H", "95", "-gray", "-singlefile"]
    poppler("pdftoppm", *heading, out / "a.pdf", out / "heading")
    with Image.open(out / "heading.pgm") as image:
        left, top, right, bottom = ImageChops.invert(image).getbbox()
    assert abs(left + right - image.width) < 10 and right - left > 100 and bottom - top > 18


def test_the_longest_texts_run_on_with_no_word_lost(cli, library, rome, out):
    words = [f"w{number}" for number in range(3000)]
    library.stories.edit(rome.id, "Long " * 200, {rome.sentences[0].photo.id: " ".join(words)})
    cli.json("export", "--out", out / "a.pdf")
    assert re.findall(r"w\d+", " ".join(pdf_pages(out / "a.pdf"))) == words


def test_a_character_that_no_font_has_is_reported(cli, library, rome, out):
    library.stories.edit(rome.id, "Odd \U0010fff0")
    (warning,) = cli.json("export", rome.id, "--out", out / "a.pdf")["warnings"]
    assert "No font" in warning and "\U0010fff0" in warning


def overlap(a, b):
    across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
    return across > 0.1 and min(a.bottom, b.bottom) - max(a.y, b.y) > 0.1


_SIDE = st.sampled_from([1, 300, 3000, 4000, 20_000])
_PASSAGES = st.lists(
    st.tuples(_SIDE, _SIDE, st.sampled_from([0, 3, 15, 60, 900])), min_size=1, max_size=10
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(_PASSAGES, st.sampled_from([1, 12, 200]), st.sampled_from(list(PAPERS.values())))
def test_any_story_stays_inside_the_margins_with_nothing_overlapping(qapp, rome, shapes, n, paper):
    passages = tuple(
        Passage(
            ("word " * words).strip(), replace(rome.sentences[0].photo, id=i, width=w, height=h)
        )
        for i, (w, h, words) in enumerate(shapes)
    )
    chapter = replace(to_chapter(rome), title="Wide " * n, passages=passages)
    area, setter = text_area(paper), Typesetter()
    pages = lay_out(chapter, area, setter)
    assert sorted(p.photo.id for page in pages for p in page.plates) == list(range(len(shapes)))
    for page in pages:
        boxes = [plate.box for plate in page.plates] + [
            Box(w.x, w.y, w.width, len(setter.lines(w)) * w.style.leading)
            for w in page.words
            if w.text
        ]
        for box in boxes:
            assert area.x - 0.1 < box.x and box.x + box.width < area.x + area.width + 0.1
            assert area.y - 0.1 < box.y and box.bottom < area.bottom + 0.1
        assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
