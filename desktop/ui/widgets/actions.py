"""Menu items and their shortcuts."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from desktop.ui.widgets.basics import literal

Keys = str | QKeySequence.StandardKey


def action(owner: QWidget, text: str, do: Callable[[], object], *keys: Keys) -> QAction:
    """An action of a menu, or one whose keys work while the focus is inside `owner`."""
    made = QAction(text, owner)
    made.triggered.connect(lambda: do())
    bindings = (
        [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        for key in keys
    )
    # Qt ignores a shortcut that is given twice, as a standard key and by name.
    made.setShortcuts(list({s.toString(): s for each in bindings for s in each}.values()))
    if not isinstance(owner, QMenu):
        made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    owner.addAction(made)
    return made


def choices(
    menu: QMenu, names: dict[str, str], chosen: str, choose: Callable[[str], object]
) -> None:
    """Fill a menu with options of which one is ticked."""
    menu.clear()
    group = menu.findChild(QActionGroup) or QActionGroup(menu)
    for value, name in names.items():
        option = action(menu, literal(name), lambda value=value: choose(value))  # type: ignore[misc]
        option.setCheckable(True)
        option.setChecked(value == chosen)
        group.addAction(option)


def passing_menu(parent: QWidget) -> QMenu:
    """A menu for one use."""
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu
