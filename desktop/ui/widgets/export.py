"""Opening the export dialog on some of the library's stories."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop.library import Library
from desktop.ui.session import Session


def export(session: Session, parent: QWidget, story_ids: Callable[[Library], list[int]]) -> None:
    def show(ids: list[int]) -> None:
        if not ids:
            remedy = ("Write all stories", session.backlog.start)
            session.told.emit("There is no story here to export yet.", remedy)
            return
        from desktop.ui.export_dialog import ExportDialog  # brings in every format's library

        dialog = ExportDialog(session.library, ids, parent.window())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    session.desk.ask(story_ids, show)
