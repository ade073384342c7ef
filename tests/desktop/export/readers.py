"""Reads an export back with a program that did not write it: its text, and its pictures."""

import base64
import io
import json
import re
import shutil
import subprocess
import tempfile
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import docx
import pytest
from markdown_it import MarkdownIt
from PIL import Image


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.text, self.tags, self.sources = "", set(), []
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.sources += [value for name, value in attrs if name == "src"]

    def handle_data(self, data):
        self.text += data


def markdown(text):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def poppler(*command):
    if not shutil.which(command[0]):
        pytest.skip("reading a PDF needs poppler-utils")
    done = subprocess.run(command, capture_output=True, check=True)
    assert not done.stderr
    return done.stdout.decode()


def pdf_pages(path):
    text = poppler("pdftotext", "-enc", "UTF-8", path, "-")
    return re.sub("[\u202a-\u202e]", "", text).split("\f")[:-1]


def read(path):
    text, jpegs = _READERS[path.suffix](path)
    return " ".join(text.split()), [Image.open(io.BytesIO(jpeg)) for jpeg in jpegs]


def _html(path):
    page = Page(path.read_text("utf-8"))
    prefix = "data:image/jpeg;base64,"
    return page.text, [base64.b64decode(source.removeprefix(prefix)) for source in page.sources]


def _md(path):
    page = markdown(path.read_text("utf-8"))
    return page.text, [(path.parent / unquote(source)).read_bytes() for source in page.sources]


def _docx(path):
    document = docx.Document(str(path))
    ids = document.element.xpath("//a:blip/@r:embed")
    text = "\n".join(paragraph.text for paragraph in document.paragraphs)
    return text, [document.part.related_parts[key].blob for key in ids]


def _pdf(path):
    with tempfile.TemporaryDirectory() as folder:
        poppler("pdfimages", "-j", "-f", "2", path, Path(folder, "p"))  # after the cover
        jpegs = [file.read_bytes() for file in sorted(Path(folder).glob("*.jpg"))]
    return "\n".join(pdf_pages(path)), jpegs


def _json(path):
    stories = json.loads(path.read_bytes())["stories"]
    words = [[s["title"], s["place"] or "", *s["sentences"]] for s in stories]
    return " ".join(" ".join(each) for each in words), []


_READERS = {
    ".txt": lambda path: (path.read_text("utf-8"), []),
    ".html": _html,
    ".md": _md,
    ".docx": _docx,
    ".pdf": _pdf,
    ".json": _json,
}
