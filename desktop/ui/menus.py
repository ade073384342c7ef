"""The menu bar, and the shortcuts that work on every page."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from desktop.ui import housekeeping
from desktop.ui.look.theme import APPEARANCES
from desktop.ui.timeline.folder_commands import choose_folder
from desktop.ui.timeline.sidebar import PLACES
from desktop.ui.widgets.actions import action, choices
from desktop.ui.widgets.export import export

if TYPE_CHECKING:
    from desktop.ui.main_window import MainWindow

Key, Role = QKeySequence.StandardKey, QAction.MenuRole


def _show_context_menu() -> None:
    """Only Windows has this key by itself, and many keyboards have no Menu key."""
    if widget := QApplication.focusWidget():
        point, reason = widget.rect().center(), QContextMenuEvent.Reason.Keyboard
        QApplication.sendEvent(widget, QContextMenuEvent(reason, point, widget.mapToGlobal(point)))


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, session, bar = window, window.session, window.menuBar()

        file = bar.addMenu("&File")
        action(file, "Add a folder…", lambda: choose_folder(session, window), Key.Open)
        action(file, "Look for new photos", session.scan, "Ctrl+Shift+R")
        file.addSeparator()
        everything = partial(export, session, window, lambda library: library.stories.ids())
        action(file, "Export all stories…", everything, "Ctrl+Shift+E")
        action(file, "Back up your work…", lambda: housekeeping.back_up(session, window))
        action(file, "Restore a backup…", lambda: housekeeping.restore(session, window))
        file.addSeparator()
        action(file, "Add Albumtale to your applications", lambda: housekeeping.install(session))
        action(file, "Settings", session.settings_wanted.emit, "Ctrl+,").setMenuRole(
            Role.PreferencesRole
        )
        file.addSeparator()
        action(file, "Quit", window.close, "Ctrl+Q", Key.Close).setMenuRole(Role.QuitRole)

        edit = bar.addMenu("&Edit")
        self.undo = action(edit, "Undo", session.history.undo, Key.Undo)
        self.redo = action(edit, "Redo", session.history.redo, Key.Redo, "Ctrl+Shift+Z")
        edit.addSeparator()
        action(edit, "Search", self._search, Key.Find)
        action(window, "Show the menu", _show_context_menu, "Shift+F10")
        session.history.indexChanged.connect(self._name_steps)
        self._name_steps()

        view = bar.addMenu("&View")
        for number, (place, (name, _)) in enumerate(PLACES.items(), 1):
            action(view, name, partial(window.go, place), f"Ctrl+{number}")
        action(view, "Back", window.back, "Esc", "Alt+Left")
        view.addSeparator()
        self._appearance = view.addMenu("Appearance")
        self._appearance.aboutToShow.connect(self._offer_appearances)
        action(view, "Full screen", self._full_screen, Key.FullScreen, "F11")

        self.selection, self.story = bar.addMenu("Se&lection"), bar.addMenu("&Story")
        self._write_all = action(window, "Write all stories", session.backlog.start, "Ctrl+Shift+W")
        self._learn = action(window, "Learn my style", session.learning_wanted.emit)
        for menu, fill in ((self.selection, self._fill_selection), (self.story, self._fill_story)):
            menu.addAction(self._write_all)  # macOS leaves an empty menu out of the bar
            menu.aboutToShow.connect(fill)

        about = bar.addMenu("&Help")
        action(about, "Keyboard shortcuts", lambda: housekeeping.show_keys(window), "F1")
        action(about, "About Albumtale", lambda: housekeeping.about(window)).setMenuRole(
            Role.AboutRole
        )

    def _name_steps(self) -> None:
        history = self._window.session.history
        self.undo.setText(f"Undo {history.undoText().lower()}".strip())
        self.redo.setText(f"Redo {history.redoText().lower()}".strip())
        self.undo.setEnabled(history.canUndo())
        self.redo.setEnabled(history.canRedo())

    def _search(self) -> None:
        window = self._window
        if window.page is not window.browser:
            window.go("timeline")
        window.browser.sidebar.search.setFocus()
        window.browser.sidebar.search.selectAll()

    def _offer_appearances(self) -> None:
        preferences = self._window.session.preferences
        choose = partial(preferences.set, "appearance")
        choices(self._appearance, APPEARANCES, preferences["appearance"], choose)

    def _full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _fill_selection(self) -> None:
        self.selection.clear()
        if commands := self._window.commands():
            commands.fill(self.selection)
        else:
            self.selection.addAction("Nothing is selected").setEnabled(False)

    def _fill_story(self) -> None:
        self.story.clear()
        if isinstance(menu := getattr(self._window.page, "menu", None), QMenu):
            self.story.addActions(menu.actions())
            self.story.addSeparator()
        self.story.addActions([self._write_all, self._learn])
