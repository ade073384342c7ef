"""A photo book.

Qt shapes the text, and this package lays out the pages and writes the file. Qt's own PDF writer
would compress each picture again, give no bookmarks, and make emoji, ligatures and many Chinese
characters impossible to search for.
"""

import os
import sys
from functools import cache
from pathlib import Path

from desktop.export.book import Book
from desktop.ui.requirements import require_window_system


def write(book: Book, target: Path) -> None:
    start_text_engine()
    from desktop.export.pdf.printing import print_book

    print_book(book, target)


@cache  # which also keeps the application alive
def start_text_engine() -> object:
    """Qt finds fonts only once it has an application. On Linux, that needs no display."""
    widgets = sys.modules.get("PySide6.QtWidgets")
    if widgets and widgets.QApplication.instance():
        return None
    if sys.platform.startswith("linux"):
        os.environ.update(QT_QPA_PLATFORM="offscreen", QT_QPA_PLATFORMTHEME="")
    require_window_system()
    from PySide6.QtWidgets import QApplication

    return QApplication(["albumtale"])
