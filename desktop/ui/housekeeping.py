"""The menu bar's small errands: backups, the launcher entry, and help."""

from datetime import date
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QFormLayout, QWidget

from desktop import wording
from desktop.library.records import RestoreReport
from desktop.ui.launcher import add_launcher
from desktop.ui.look import fonts
from desktop.ui.session import Session
from desktop.ui.widgets.basics import label, row
from desktop.ui.widgets.prompt import Prompt

_KEYS = (
    {
        "Return": "Open an event or a photo",
        "Esc": "Go back, or select nothing",
        "Space": "Select; pause a slideshow",
        ".": "Favourite",
        "F2": "Rename an event",
        "Del": "Hide, or take out of a story",
        "Shift+F10": "The menu of what has the focus",
        "Ctrl+F": "Search",
    },
    {
        "Ctrl+R": "Another take",
        "Ctrl+I": "Give a hint",
        "R": "Rewrite a photo’s sentence",
        "S": "Swap a photo",
        "Ctrl+Left": "Move a photo earlier",
        "Ctrl+Right": "Move a photo later",
        "F5": "Play the story",
        "Ctrl+Z": "Undo",
    },
)


def _file_dialog(parent: QWidget, title: str, mode: QFileDialog.AcceptMode) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(Path.home()))
    dialog.setAcceptMode(mode)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog


def back_up(session: Session, parent: QWidget) -> None:
    def save(path: str) -> None:  # the dialog has asked before replacing a file
        session.desk.change(
            lambda library: library.backups.save(Path(path), overwrite=True),
            lambda _: session.told.emit(
                f"Your stories and changes are in {Path(path).name}.", None
            ),
        )

    dialog = _file_dialog(parent, "Back up your work", QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(f"Albumtale {date.today()}.backup")
    dialog.fileSelected.connect(save)
    dialog.open()


def restore(session: Session, parent: QWidget) -> None:
    def report(done: RestoreReport) -> None:
        waiting = f" Add the folders of the other {wording.count(done.waiting, 'photo')}."
        stories = wording.count(done.stories, "story", "stories")
        session.warned.emit(f"Restored {stories}.{waiting if done.waiting else ''}", None)

    dialog = _file_dialog(parent, "Restore a backup", QFileDialog.AcceptMode.AcceptOpen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(
        lambda path: session.desk.change(lambda lib: lib.backups.restore(Path(path)), report)
    )
    dialog.open()


def install(session: Session) -> None:
    session.desk.ask(
        lambda _: add_launcher(),
        lambda _: session.told.emit("Albumtale is now among your applications.", None),
    )


def show_keys(parent: QWidget) -> None:
    columns = row(spacing=36)
    for keys in _KEYS:
        form = QFormLayout(horizontalSpacing=16, verticalSpacing=8)
        for key, what in keys.items():
            name = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
            form.addRow(label(name, fonts.sans(bold=True), wrap=False), label(what, wrap=False))
        columns.addLayout(form)
    Prompt(
        parent,
        "Keyboard shortcuts",
        "Tab and the arrow keys reach everything.",
        columns,
        verb="Close",
    )


def about(parent: QWidget) -> None:
    from importlib.metadata import version

    text = (
        "Turns the photo folders on your own computer into stories worth keeping. "
        "Free software under the MIT licence, made with Qt. "
        "Place names are from GeoNames (CC BY 4.0)."
    )
    Prompt(parent, f"Albumtale {version('albumtale')}", text, verb="Close")
