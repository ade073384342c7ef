"""Markdown, with its pictures in a folder beside it."""

import re
from pathlib import Path
from urllib.parse import quote

from desktop.export.book import Book
from desktop.export.destination import picture_name, pictures_folder
from desktop.export.pictures import illustrated

_LONGEST, _QUALITY = 1600, 85
_MARKUP = re.compile(r"[\\`*_\[\]#|~$]|^[-+=:]")
_NUMBERED = re.compile(r"^(\d+)([.)])")
_HTML = re.compile(r"[<>]|&(?=#?\w+;)")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def write(book: Book, target: Path) -> None:
    album = pictures_folder(target)
    with target.open("w", encoding="utf-8") as file:
        if not book.single:
            file.write(_heading("#", book.title, book.when))
        for number, (chapter, figures) in enumerate(illustrated(book, _LONGEST, _QUALITY), 1):
            file.write(_heading("#" if book.single else "##", chapter.title, chapter.dateline))
            for position, (picture, text) in enumerate(figures, 1):
                if picture.jpeg:
                    name = picture_name(f"{number:03}-{position:02}", picture.jpeg)
                    album.mkdir(exist_ok=True)
                    (album / name).write_bytes(picture.jpeg)
                    link = quote(f"{album.name}/{name}", errors="surrogateescape")
                    file.write(f"![Photo {position}]({link})\n\n")
                if picture.note:
                    file.write(f"*{picture.note}*\n\n")
                if text:
                    file.write(f"{escape(text)}\n\n")


def escape(text: str) -> str:
    """Markdown that shows as this very text."""
    lines = (_HTML.sub(lambda m: _ENTITIES[m[0]], line.strip()) for line in text.split("\n"))
    return "  \n".join(_NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line)) for line in lines)


def _heading(marks: str, title: str, dateline: str) -> str:
    return f"{marks} {escape(title)}\n\n" + (f"*{escape(dateline)}*\n\n" if dateline else "")
