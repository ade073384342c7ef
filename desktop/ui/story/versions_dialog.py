"""A story's earlier versions, to read and to go back to."""

from collections.abc import Callable
from datetime import timedelta

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QScrollArea, QWidget

from desktop import wording
from desktop.library.records import Version
from desktop.ui.look import fonts
from desktop.ui.widgets.basics import STRETCH, Button, column, label, plain_list, row

_CHANGES = {
    "written": "Written for you",
    "title": "You edited the title",
    "sentence": "You edited a sentence",
    "photos": "You changed the photos",
    "reverted": "You went back",
    "restored": "Restored from a backup",
}
_KEYSTROKES = timedelta(seconds=30)


def worth_listing(versions: list[Version]) -> list[Version]:
    """Without blank ones, and without the half-typed ones that a later version only extends."""
    listed: list[Version] = []
    for newer, version in zip([None, *versions], versions, strict=False):
        typing = (
            newer is not None
            and newer.change == version.change in ("title", "sentence")
            and newer.saved - version.saved < _KEYSTROKES
            and all(map(_extends, _texts(newer), _texts(version)))
        )
        if any(_texts(version)) and not typing:
            listed.append(version)
    return listed


def _extends(newer: str, older: str) -> bool:
    letters = iter(newer)
    return all(letter in letters for letter in older)


def _texts(version: Version) -> tuple[str, ...]:
    return version.title, *version.sentences


class VersionsDialog(QDialog):
    def __init__(
        self, parent: QWidget, versions: list[Version], then: Callable[[int], object]
    ) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Earlier versions")
        self._versions = worth_listing(versions)
        lines = [f"{_CHANGES.get(v.change, '')}\n{wording.moment(v.saved)}" for v in self._versions]
        self.list = plain_list("Versions", lines)
        self.list.setFixedWidth(240)
        self._title, self._text = label("", fonts.serif(1.9)), label("", fonts.serif(1.25))
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        paper, scroll = QWidget(), QScrollArea(widgetResizable=True)
        paper.setLayout(column(self._title, self._text, STRETCH, spacing=14, margins=(14, 4)))
        scroll.setWidget(paper)
        scroll.setAccessibleName("The version’s text")
        self.restore = Button("Go back to this version", self.accept, look="primary")
        buttons = row(STRETCH, Button("Close", self.reject), self.restore)
        self.setLayout(column(row(self.list, scroll), buttons, spacing=14, margins=(20, 18)))
        self.accepted.connect(lambda: then(self._versions[self.list.currentRow()].id))
        self.list.currentRowChanged.connect(self._show)
        self.restore.setEnabled(False)
        self.list.setCurrentRow(min(1, len(self._versions) - 1))
        self.resize(820, 480)
        self.open()

    def _show(self, position: int) -> None:
        version = self._versions[position]
        self._title.setText(version.title)
        self._text.setText("\n\n".join(filter(None, version.sentences)))
        self.restore.setEnabled(position > 0)
