"""Adding, hiding and removing folders."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QWidget

from desktop.learning.report import after_forgetting
from desktop.library.records import HideRule
from desktop.ui.gallery import steps
from desktop.ui.session import Session
from desktop.ui.widgets.prompt import Prompt


def folder_dialog(parent: QWidget, title: str, start: str = "") -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, start)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
    return dialog


def choose_folder(session: Session, parent: QWidget) -> None:
    pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
    dialog = folder_dialog(parent, "Choose a folder of photos", pictures)
    dialog.fileSelected.connect(lambda folder: session.scan([Path(folder)]))


def hide_folder(session: Session, folder: Path) -> None:
    step = steps.add_rule(HideRule(0, None, folder, None, None, 0))
    session.do("Hide folder", step, f"Hid {folder.name}. No file was touched.")


def remove_folder(session: Session, parent: QWidget, folder: Path) -> None:
    forget = QCheckBox("Also erase its stories and thumbnails for good")

    def remove() -> None:
        erase = forget.isChecked()
        session.scanner.interrupt(folder)
        session.history.clear()  # its steps may speak of these photos
        session.desk.change(
            lambda library: (library.folders.forget if erase else library.folders.remove)(folder),
            lambda _: session.resume(),
        )
        if erase:
            session.desk.ask(after_forgetting, warn)

    def warn(note: str) -> None:
        if note:
            session.warned.emit(note, None)

    why = (
        "Its photos stay where they are on your disk. The stories that you edited are kept, "
        "and come back if you add the folder again."
    )
    prompt = Prompt(
        parent, f"Remove {folder.name}?", why, forget, verb="Remove", then=remove, dangerous=True
    )
    forget.toggled.connect(
        lambda on: prompt.confirm.setText("Remove and erase" if on else "Remove")
    )
