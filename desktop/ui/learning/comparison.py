"""A story that was set aside: the user's words, and the writer's before and after learning."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from desktop.library.records import Photo
from desktop.ui.gallery.sheet import describe, picture_of
from desktop.ui.look import fonts
from desktop.ui.look.painting import paint_photo
from desktop.ui.services.pictures import Pictures
from desktop.ui.widgets.basics import label
from training.learning.verdict import Sample


class Comparison(QWidget):
    def __init__(self, sample: Sample, photos: Sequence[Photo], pictures: Pictures) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 12, 0, 6)
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(8)
        for place, photo in enumerate(photos, 2):
            grid.addWidget(_Miniature(photo, pictures), place, 0, Qt.AlignmentFlag.AlignTop)
        tellings = {"Yours": sample.yours, "Before": sample.before, "After": sample.after}
        for side, (who, telling) in enumerate(tellings.items(), 1):
            tone = "accent" if who == "After" else "muted"
            cells = [label(who, fonts.capitals(0.8), tone=tone)]
            cells.append(label(telling.title, fonts.serif(1.3)))
            cells += [label(line, fonts.serif(1.08)) for line in telling.sentences]
            for place, cell in enumerate(cells):
                cell.setAlignment(Qt.AlignmentFlag.AlignTop)
                cell.setMinimumWidth(1)  # so that a long word cannot widen its side
                grid.addWidget(cell, place, side)
            grid.setColumnStretch(side, 1)


class _Miniature(QWidget):
    def __init__(self, photo: Photo, pictures: Pictures) -> None:
        super().__init__()
        self._picture, self._pictures = picture_of(photo), pictures
        unit = fonts.pixels(fonts.sans())
        self.setFixedSize(6 * unit, 4 * unit)
        self.setAccessibleName(describe(photo))
        pictures.loaded.connect(self._loaded)

    def _loaded(self, photo_id: int) -> None:
        if photo_id == self._picture.id:
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_photo(
                painter, self.rect(), self._pictures.get(self._picture, self.size(), self), 4
            )
