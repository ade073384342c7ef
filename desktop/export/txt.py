"""Plain prose, for a file or the clipboard."""

import re
from pathlib import Path

from desktop.export.book import Book
from desktop.export.chapter import Chapter, to_chapter
from desktop.library.records import Story

_FULL_STOP = re.compile(r"[.!?…。！？؟।][\"'”’»)」]*$")


def story_text(story: Story) -> str:
    return _text(to_chapter(story))


def write(book: Book, target: Path) -> None:
    with target.open("w", encoding="utf-8") as file:
        gap = ""
        if book.options.title and not book.single:
            file.write(f"{book.title}\n")
            gap = "\n\n"
        for chapter in book.counted():
            file.write(gap + _text(chapter))
            gap = "\n\n"


def _text(chapter: Chapter) -> str:
    """Sentences run on as a paragraph; one with no full stop ends its line instead."""
    prose = "".join(
        passage.text + (" " if _FULL_STOP.search(passage.text) else "\n")
        for passage in chapter.passages
        if passage.text
    )
    heading = "\n".join(filter(None, (chapter.title, chapter.dateline)))
    return f"{heading}\n\n{prose}".rstrip() + "\n"
