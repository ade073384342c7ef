"""A gallery's mouse and keyboard: opening tiles, and picking them."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
)

from desktop.ui.gallery.model import Index
from desktop.ui.gallery.tiled_view import TiledView
from desktop.ui.services.pictures import Pictures

_Flag = QItemSelectionModel.SelectionFlag
_Key = Qt.KeyboardModifier
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class GalleryView(TiledView):
    opened = Signal(int)  # a row
    chosen = Signal()  # the selection changed

    def __init__(self, name: str, pictures: Pictures) -> None:
        super().__init__(name, pictures)
        self._anchor: tuple[int, int] | None = None
        self._chosen: tuple[int | None, set[int]] = (None, set())
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setMouseTracking(True)
        self.items.modelAboutToBeReset.connect(self._remember)
        self.items.modelReset.connect(self._restore)
        self.selectionModel().selectionChanged.connect(self.chosen)

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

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

    def setSelection(self, rect: QRect, command: _Flag) -> None:
        """Qt picks by rectangles. Here a run is picked in reading order, by `_pick_run`."""

    def _pick_run(self, one: int, other: int) -> None:
        self._select(range(max(min(one, other), 0), max(one, other) + 1), _Flag.Select)

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> _Flag:
        """Arrows only move, and Space picks."""
        space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        return _Flag.Toggle if space and self._selects() else _Flag.NoUpdate

    def _selects(self) -> bool:
        return self.selectionMode() != self.SelectionMode.NoSelection

    def ring(self, shown: bool) -> None:
        self.ringed = shown
        self.update(self.currentIndex())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.ring(True)

    def keyboardSearch(self, search: str) -> None:
        """Tiles have no text to jump to, and Qt would ask every one of them for it."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and before >= 0:
            self.opened.emit(before)
            return
        if event.key() in _ARROWS and not self.ringed and self.in_sight():
            # The first arrow shows where the keyboard is, without leaving what is on screen.
            here = before if before in self.in_sight() else self.in_sight()[0]
            self.setCurrentIndex(self.items.index(before := here))
        else:
            super().keyPressEvent(event)
        row = self.currentIndex().row()
        if row != before or event.key() in (*_ARROWS, Qt.Key.Key_Home, Qt.Key.Key_End):
            self.ring(True)
            self.scrollTo(self.currentIndex())
            if event.modifiers() & _Key.ShiftModifier and self._selects():
                self._pick_run(before, row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click opens a tile, unless it is on the tick, or others are already picked."""
        point, before = event.position().toPoint(), max(self.currentIndex().row(), 0)
        index, picking = self.indexAt(point), self.selectionModel().hasSelection()
        self.ring(False)
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        if not index.isValid():
            return
        self.setCurrentIndex(index)
        row = index.row()
        if not self._selects():
            self.opened.emit(row)
        elif event.modifiers() & _Key.ShiftModifier:
            self._pick_run(before, row)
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

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._hover(-1)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)

    def _hover(self, row: int) -> None:
        if row != self._hovered:
            for each in (row, self._hovered):
                self.update(self.items.index(each))
            self._hovered = row
            shape = Qt.CursorShape.PointingHandCursor if row >= 0 else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(shape)
