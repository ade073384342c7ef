"""A list view that lays its items out as `layout.arrange` says, and paints only those in sight.

QListView's own layout asks Python for the size of every item, and knows no headings. It remains
the base class because Qt describes a QListView's items to screen readers.
"""

from PySide6.QtCore import (
    QItemSelection,
    QModelIndex,
    QPoint,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyleOptionViewItem

from desktop.ui.gallery.delegate import GalleryDelegate
from desktop.ui.gallery.layout import Layout, arrange
from desktop.ui.gallery.model import GalleryModel, Index
from desktop.ui.gallery.sheet import picture_of
from desktop.ui.services.pictures import Pictures

_Move = QAbstractItemView.CursorAction


class TiledView(QListView):
    arranged = Signal()

    def __init__(self, name: str, pictures: Pictures) -> None:
        super().__init__()
        self.items, self.plan = GalleryModel(self), Layout()
        self._delegate = GalleryDelegate(pictures, self.items, self)
        self._hovered = -1
        self.ringed = False  # whether the current tile is marked, as it is for the keyboard
        self.setObjectName("gallery")
        self.setAccessibleName(name)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setAutoScroll(False)
        self.setModel(self.items)
        self.setItemDelegate(self._delegate)
        pictures.loaded.connect(self._picture_loaded)

    def in_sight(self) -> range:
        top = self.verticalOffset()
        return self.plan.between(top, top + self.viewport().height())

    def _picture_loaded(self, photo_id: int) -> None:
        if self.isVisible():
            for row in self.in_sight():
                if picture_of(self.items.sheet.subjects[row]).id == photo_id:
                    self.viewport().update(self._rect(row))

    def _rect(self, row: int) -> QRect:
        return QRect(*self.plan.tiles[row]).translated(0, -self.verticalOffset())

    def doItemsLayout(self) -> None:
        width = self.viewport().width()
        metrics = self._delegate.measure(width)
        self.plan = arrange(self.items.sheet.sections, self.items.sheet.aspects, width, metrics)
        QAbstractItemView.doItemsLayout(self)
        self.arranged.emit()

    def updateGeometries(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(self.plan.height - height, 0))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(height)
        bar.setSingleStep(max(height // 16, 40))

    def resizeEvent(self, event: QResizeEvent) -> None:
        rows = self.in_sight() if self.verticalOffset() else None
        above = self._rect(rows[0]).top() if rows else 0
        self.doItemsLayout()
        if rows:
            self.verticalScrollBar().setValue(self.plan.tiles[rows[0]][1] - above)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().scroll(0, dy)

    def verticalOffset(self) -> int:
        return self.verticalScrollBar().value()

    def horizontalOffset(self) -> int:
        return 0

    def visualRect(self, index: Index) -> QRect:
        return self._rect(index.row()) if 0 <= index.row() < len(self.plan.tiles) else QRect()

    def visualRegionForSelection(self, selection: QItemSelection) -> QRegion:
        return QRegion(self.viewport().rect())

    def indexAt(self, point: QPoint) -> QModelIndex:
        y = point.y() + self.verticalOffset()
        rows = (row for row in self.plan.between(y, y) if self._rect(row).contains(point))
        return self.items.index(next(rows, -1))

    def scrollTo(self, index: Index, hint: object = None) -> None:
        rect, bar, room = self.visualRect(index), self.verticalScrollBar(), 24
        if rect.isNull():
            return
        if rect.top() < 0:
            bar.setValue(bar.value() + rect.top() - room if index.row() else 0)
        elif (below := rect.bottom() - self.viewport().height()) > 0:
            bar.setValue(bar.value() + below + room)

    def moveCursor(self, action: _Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        row, last, page = self.currentIndex().row(), len(self.plan.tiles) - 1, self.height()
        if last < 0 or (row < 0 and action not in (_Move.MoveHome, _Move.MoveEnd)):
            return self.items.index(next(iter(self.in_sight()), 0))
        distances = {
            _Move.MoveUp: -1,
            _Move.MoveDown: 1,
            _Move.MovePageUp: -page // 2,
            _Move.MovePageDown: page // 2,
        }
        if action in distances:
            return self.items.index(self.plan.nearest_in_row(row, distances[action]))
        rows = {_Move.MoveHome: 0, _Move.MoveEnd: last}
        rows |= dict.fromkeys((_Move.MoveLeft, _Move.MovePrevious), max(row - 1, 0))
        return self.items.index(rows.get(action, min(row + 1, last)))

    def paintEvent(self, event: QPaintEvent) -> None:
        offset, area = self.verticalOffset(), event.rect()
        top, bottom = area.top() + offset, area.bottom() + offset
        option, state = QStyleOptionViewItem(), QStyle.StateFlag
        focus = self.currentIndex().row() if self.ringed and self.hasFocus() else -1
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for section, box in self.plan.headings:
                if box[1] <= bottom and box[1] + box[3] >= top:
                    self._delegate.paint_heading(
                        painter, QRect(*box).translated(0, -offset), section
                    )
            for row in self.plan.between(top, bottom):
                index, option.rect, option.state = self.items.index(row), self._rect(row), state(0)
                if not option.rect.intersects(area):
                    continue
                if self.selectionModel().isSelected(index):
                    option.state |= state.State_Selected
                if row == self._hovered:
                    option.state |= state.State_MouseOver
                if row == focus:
                    option.state |= state.State_HasFocus
                self._delegate.paint(painter, option, index)
