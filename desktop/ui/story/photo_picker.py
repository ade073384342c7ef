"""A dialog in which one click picks one of an event's photos."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from desktop.library.records import Photo
from desktop.ui.gallery.sheet import Sheet
from desktop.ui.gallery.view import GalleryView
from desktop.ui.services.pictures import Pictures
from desktop.ui.widgets.basics import STRETCH, Button, column, row


class PhotoPicker(QDialog):
    def __init__(
        self,
        parent: QWidget,
        pictures: Pictures,
        title: str,
        photos: list[Photo],
        then: Callable[[Photo], object],
    ) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._photos, self._then = photos, then
        self.view = GalleryView(title, pictures)
        self.view.setSelectionMode(self.view.SelectionMode.NoSelection)
        self.view.items.show(Sheet().add_photos(photos, title))
        self.view.opened.connect(self._pick)
        cancel = row(STRETCH, Button("Cancel", self.reject), margins=(16, 10))
        self.setLayout(column(self.view, cancel, spacing=0))
        self.resize(parent.window().size() * 0.85)
        self.open()

    def _pick(self, position: int) -> None:
        self.accept()
        self._then(self._photos[position])
