"""A list view that lays its items out as `layout.arrange` says, and paints only those in sight.

QListView's own layout asks Python for the size of every item, and knows no headings. It remains
the base class because Qt describes a QListView's items to screen readers.
"""

from collections.abc import Sequence

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyleOptionViewItem

from desktop.ui.gallery.delegate import GalleryDelegate
from desktop.ui.gallery.layout import Layout, arrange
from desktop.ui.gallery.model import GalleryModel, Index
from desktop.ui.gallery.sheet import picture_of
from desktop.ui.services.pictures import Pictures

_Move = QAbstractItemView.CursorAction
_Flag = QItemSelectionModel.SelectionFlag
_Key = Qt.KeyboardModifier


class GalleryView(QListView):
    opened = Signal(int)  # a row
    arranged = Signal()
    chosen = Signal()  # the selection changed

    def __init__(self, name: str, pictures: Pictures) -> None:
        super().__init__()
        model = GalleryModel(self)
        delegate = GalleryDelegate(pictures, model, self)
        self.items, self.plan, self._delegate = model, Layout(), delegate
        self._hovered = -1
        self._anchor: tuple[int, int] | None = None
        self._chosen: tuple[int | None, set[int]] = (None, set())
        self.setObjectName("gallery")
        self.setAccessibleName(name)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setMouseTracking(True)
        self.setAutoScroll(False)
        self.setModel(model)
        self.setItemDelegate(delegate)
        model.modelAboutToBeReset.connect(self._remember)
        model.modelReset.connect(self._restore)
        self.selectionModel().selectionChanged.connect(self.chosen)
        pictures.loaded.connect(self._picture_loaded)

    def selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection()
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def in_sight(self) -> range:
        top = self.verticalOffset()
        return self.plan.between(top, top + self.viewport().height())

    def _picture_loaded(self, photo_id: int) -> None:
        if self.isVisible():
            for row in self.in_sight():
                if picture_of(self.items.sheet.subjects[row]).id == photo_id:
                    self.viewport().update(self._rect(row))

    def _remember(self) -> None:
        """New rows arrive all through a scan: what is in sight and selected must stay put."""
        keys, rows, current = self.items.sheet.keys, self.in_sight(), self.currentIndex()
        scrolled = rows and self.verticalOffset()
        self._anchor = (keys[rows[0]], self._rect(rows[0]).top()) if scrolled else None
        selected = {keys[row] for row in self.selected_rows()}
        self._chosen = (keys[current.row()] if current.isValid() else None, selected)

    def _restore(self) -> None:
        self.doItemsLayout()
        current, selected = self._chosen
        rows = {key: row for row, key in enumerate(self.items.sheet.keys)}
        offset = self.verticalOffset()
        if self._anchor and self._anchor[0] in rows:
            offset = self.plan.tiles[rows[self._anchor[0]]][1] - self._anchor[1]
        if current is not None and current in rows:
            self.selectionModel().setCurrentIndex(self.items.index(rows[current]), _Flag.NoUpdate)
        self._select(sorted(rows[key] for key in selected if key in rows), _Flag.Select)
        self.verticalScrollBar().setValue(offset)
        self.chosen.emit()

    def _select(self, rows: Sequence[int], command: _Flag) -> None:
        selection, first = QItemSelection(), 0
        for n, row in enumerate(rows):
            if n + 1 == len(rows) or rows[n + 1] != row + 1:
                selection.select(self.items.index(rows[first]), self.items.index(row))
                first = n + 1
        self.selectionModel().select(selection, command)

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
        bar.setPageStep(height)
        bar.setSingleStep(40)

    def resizeEvent(self, event: QResizeEvent) -> None:
        rows = self.in_sight() if self.verticalOffset() else None
        above = self._rect(rows[0]).top() if rows else 0
        self.doItemsLayout()
        if rows:
            self.verticalScrollBar().setValue(self.plan.tiles[rows[0]][1] - above)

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
        if last < 0 or row < 0:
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

    def setSelection(self, rect: QRect, command: _Flag) -> None:
        """Select in reading order, from the tile at one corner to the tile at the other."""
        corners = [self.indexAt(point).row() for point in (rect.topLeft(), rect.bottomRight())]
        if min(corners) >= 0:
            self._select(range(min(corners), max(corners) + 1), command)

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> _Flag:
        """Arrows only move. Space picks, and Shift with an arrow picks a run."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space:
            return _Flag.Toggle
        shifted = isinstance(event, QKeyEvent) and event.modifiers() & _Key.ShiftModifier
        return _Flag.SelectCurrent if shifted else _Flag.NoUpdate

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and before.isValid():
            self.opened.emit(before.row())
            return
        self.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        super().keyPressEvent(event)
        if self.currentIndex() != before:
            self.scrollTo(self.currentIndex())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click opens a tile, unless it is on the tick, or others are already picked."""
        point, before = event.position().toPoint(), max(self.currentIndex().row(), 0)
        index, picking = self.indexAt(point), self.selectionModel().hasSelection()
        self.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange, False)
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        if not index.isValid():
            return
        self.setCurrentIndex(index)
        row = index.row()
        if self.selectionMode() == self.SelectionMode.NoSelection:
            self.opened.emit(row)
        elif event.modifiers() & _Key.ShiftModifier:
            self._select(range(min(before, row), max(before, row) + 1), _Flag.Select)
        elif picking or event.modifiers() or self._delegate.tick(self._rect(row)).contains(point):
            self._select([row], _Flag.Toggle)
        else:
            self.opened.emit(row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.indexAt(event.position().toPoint()).row())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)

    def _hover(self, row: int) -> None:
        if row != self._hovered:
            for each in (row, self._hovered):
                self.update(self.items.index(each))
            self._hovered = row
            shape = Qt.CursorShape.PointingHandCursor if row >= 0 else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(shape)

    def paintEvent(self, event: QPaintEvent) -> None:
        offset, area = self.verticalOffset(), event.rect()
        top, bottom = area.top() + offset, area.bottom() + offset
        option, state = QStyleOptionViewItem(), QStyle.StateFlag
        by_keyboard = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        focus = self.currentIndex().row() if self.hasFocus() and by_keyboard else -1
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
