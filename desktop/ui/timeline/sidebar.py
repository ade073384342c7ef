"""The search box, the ways into the library, and the folder tree."""

from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QTreeWidget, QTreeWidgetItem

from desktop import wording
from desktop.library.records import Folder
from desktop.ui.look import fonts, theme
from desktop.ui.look.glyphs import glyph_icon
from desktop.ui.services.desk import Feed
from desktop.ui.session import Session
from desktop.ui.timeline.folder_commands import choose_folder, hide_folder, remove_folder
from desktop.ui.widgets.actions import action, passing_menu
from desktop.ui.widgets.basics import Button, column, label, tooltip

PLACES = {
    "timeline": ("Timeline", "book"),
    "today": ("On this day", "calendar"),
    "favourites": ("Favourites", "heart"),
    "hidden": ("Hidden", "hidden"),
}
Place = str | Path  # one of PLACES, "settings", "learning", or a folder
Tree = dict[Path | None, list[Folder]]  # the folders in each folder; the roots under None


class _Item(QTreeWidgetItem):
    def __init__(self, place: Place, text: str, glyph: str) -> None:
        super().__init__([text])
        self.place, self.glyph = place, glyph


class Sidebar(QFrame):
    went = Signal(object)  # to a Place
    searched = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self._session = session
        self._tree: Tree = {}
        self._items: dict[Place, _Item] = {}
        self.setFixedWidth(round(fonts.pixels(fonts.sans()) * 17.2))
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True, maxLength=300)
        self.search.setAccessibleName("Search")
        self._lens = self.search.addAction(
            self.windowIcon(), QLineEdit.ActionPosition.LeadingPosition
        )
        self._lens.setText("Search")
        self._typing = QTimer(self, singleShot=True, interval=350)
        self._typing.timeout.connect(lambda: self.searched.emit(self.search.text().strip()))
        self.search.textEdited.connect(lambda: self._typing.start())
        self.list = QTreeWidget()
        self.list.setHeaderHidden(True)
        self.list.setIndentation(12)
        self.list.setIconSize(QSize(18, 18))
        self.list.setAccessibleName("Library")
        self.list.setRootIsDecorated(False)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._offer_menu)
        self.list.currentItemChanged.connect(self._go)
        self.list.itemClicked.connect(self._go)
        self.list.itemExpanded.connect(lambda item: self._fill(item, getattr(item, "place", None)))
        for place, (text, glyph) in PLACES.items():
            self.list.addTopLevelItem(self._item(place, text, glyph))
        self._folders = QTreeWidgetItem(self.list, ["Folders"])
        self._folders.setFlags(Qt.ItemFlag.ItemIsEnabled)
        self._folders.setFont(0, fonts.capitals(0.75))
        self._folders.setSizeHint(0, QSize(0, 46))
        self._folders.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)
        self.write_all = Button("Write all stories", session.backlog.start, glyph="pen")
        add = Button(
            "Add a folder", lambda: choose_folder(session, self), glyph="plus", look="quiet"
        )
        settings = Button("Settings", session.settings_wanted.emit, glyph="settings", look="quiet")
        learn = Button("Learn my style", session.learning_wanted.emit, glyph="hint", look="quiet")
        for button in (add, learn, settings):
            button.setStyleSheet("text-align: left")
        name = label(" Albumtale", fonts.serif(1.65, italic=True))
        parts = (4, name, 8, self.search, 8, self.list, add, learn, settings, 6, self.write_all)
        self.setLayout(column(*parts, spacing=2, margins=(12, 12)))
        session.backlog.progressed.connect(self._follow_backlog)
        self._tint()
        feed: Feed[Tree] = Feed(session.desk, self, self._show)
        feed.follow(lambda library: _by_parent(library.folders.tree()))

    def mark(self, place: Place | None) -> None:
        """Show where the window is, without going there."""
        self._select(place)
        if place is not None:
            self._typing.stop()
            self.search.clear()

    def _select(self, place: Place | None) -> None:
        self.list.blockSignals(True)
        self.list.clearSelection()
        if item := self._items.get(place or ""):
            self.list.setCurrentItem(item)
        self.list.blockSignals(False)

    def _follow_backlog(self) -> None:
        self.write_all.setEnabled(self._session.backlog.state != "running")

    def _go(self, item: QTreeWidgetItem | None) -> None:
        if isinstance(item, _Item):
            self.went.emit(item.place)

    def _item(self, place: Place, text: str, glyph: str) -> _Item:
        item = self._items[place] = _Item(place, text, glyph)
        item.setIcon(0, glyph_icon(glyph, theme.colour(theme.MUTED)))
        return item

    def _show(self, tree: Tree) -> None:
        opened = {place for place, item in self._items.items() if item.isExpanded()}
        here = next((place for place, item in self._items.items() if item.isSelected()), None)
        scrolled = self.list.verticalScrollBar().value()
        self.list.blockSignals(True)
        self._tree, self._items = tree, {place: self._items[place] for place in PLACES}
        self._folders.takeChildren()
        self._fill(self._folders, None, opened)
        self._folders.setExpanded(True)
        self.list.blockSignals(False)
        if isinstance(here, Path):
            self._select(here) if here in self._items else self.went.emit("timeline")
        self.list.verticalScrollBar().setValue(scrolled)

    def _fill(
        self, parent: QTreeWidgetItem, path: Path | None, opened: set[Place] | None = None
    ) -> None:
        """A library can have thousands of folders: only those that are opened get items."""
        for folder in [] if parent.childCount() else self._tree.get(path, []):
            name = folder.path.name or str(folder.path)
            item = self._item(folder.path, name, "offline" if folder.offline else "folder")
            facts = (
                "cannot be reached"
                if folder.offline
                else wording.count(folder.photo_count, "photo")
            )
            item.setToolTip(0, tooltip(f"{folder.path}\n{facts}"))
            parent.addChild(item)
            if folder.path in self._tree:
                item.setChildIndicatorPolicy(item.ChildIndicatorPolicy.ShowIndicator)
            if opened and folder.path in opened:
                self._fill(item, folder.path, opened)
                item.setExpanded(True)

    def _offer_menu(self, point: QPoint) -> None:
        item = self.list.currentItem()  # a right click has made it current
        if isinstance(item, _Item) and isinstance(folder := item.place, Path):
            menu, session = passing_menu(self), self._session
            action(menu, "Hide this folder", lambda: hide_folder(session, folder))
            if item.parent() is self._folders:
                action(
                    menu, "Remove from the library…", lambda: remove_folder(session, self, folder)
                )
            menu.popup(self.list.viewport().mapToGlobal(point))

    def _tint(self) -> None:
        muted = theme.colour(theme.MUTED)
        self._lens.setIcon(glyph_icon("search", muted))
        self._folders.setForeground(0, muted)
        for item in self._items.values():
            item.setIcon(0, glyph_icon(item.glyph, muted))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.layout():
            self._tint()


def _by_parent(folders: list[Folder]) -> Tree:
    tree: Tree = {}
    for folder in folders:
        if folder.root or folder.photo_count:
            tree.setdefault(None if folder.root else folder.path.parent, []).append(folder)
    return tree
