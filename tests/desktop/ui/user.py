"""Drives the window with the mouse and keyboard, and waits for it to come to rest."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QLineEdit, QMenu

from desktop.library import Library
from desktop.ui.app import open_window
from desktop.ui.gallery.page import GalleryPage
from desktop.ui.gallery.sheet import title_of

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, qtbot, home, worker):
        self.qtbot, self.worker, self.library = qtbot, worker, Library.open(home)
        self.window = None

    def start(self):
        self.window = open_window(self.library, self.worker)
        self.session = self.window.session
        self.window.begin_work()
        self.window.showNormal()
        self.window.resize(1280, 720)
        self.rest()
        return self

    def quit(self):
        if self.window:
            self.window.quit_regardless()
            self.window.deleteLater()
            self.window = None
            QTest.qWait(1)

    def restart(self):
        self.quit()
        self.start()

    def until(self, condition, seconds=20):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)

    def rest(self):
        quiet = 0
        for _ in range(10_000):
            QTest.qWait(1)
            quiet = 0 if self.session.desk.waiting else quiet + 1
            if quiet == 4:
                break
        if not QApplication.activeWindow():  # there is no window manager to do it
            self.window.activateWindow()
            QTest.qWait(1)

    @property
    def gallery(self):
        (page,) = (each for each in self.window.findChildren(GalleryPage) if each.isVisible())
        return page

    @property
    def dialog(self):
        (dialog,) = (each for each in self.window.findChildren(QDialog) if each.isVisible())
        return dialog

    @property
    def spread(self):
        return self.window.event_page.spread

    @property
    def message(self):
        return self.window.banner.message.text() if self.window.banner.isVisible() else ""

    def cards(self):
        return [title_of(event) for event in self.gallery.subjects]

    def photo_ids(self):
        """The story's photos, in the order in which they lie on the page."""
        plates = self.spread.plates
        return sorted(plates, key=lambda each: (plates[each].y(), plates[each].x()))

    def plate(self, position):
        return self.spread.plates[self.photo_ids()[position]]

    def sentence(self, position):
        return self.spread.sentences[self.photo_ids()[position]]

    def story(self):
        sentences = (self.spread.sentences[each].text() for each in self.photo_ids())
        return [self.spread.title.text(), *sentences]

    def texts(self, widget=None):
        labels = (widget or self.window).findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible())

    def click_tile(self, row, keys=NO_KEYS, view=None):
        view = view or self.gallery.view
        index = view.model().index(row)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), LEFT, keys, view.visualRect(index).center())
        self.rest()

    def select(self, *rows):
        for row in rows:
            self.click_tile(row, Qt.KeyboardModifier.ControlModifier)

    def click(self, name, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        button = next(
            b for b in buttons if b.isVisible() and name in (b.accessibleName(), b.text())
        )
        QTest.mouseClick(button, LEFT)
        self.rest()

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            target = QApplication.focusWidget() or self.window
            QTest.keySequence(target, QKeySequence(shortcut))
            self.rest()

    def type(self, edit, text, then="Return"):
        edit.setFocus()
        edit.selectAll()
        QTest.keyClicks(edit, text)
        self.press(*filter(None, [then]))

    def answer(self, text):
        self.type(self.dialog.findChild(QLineEdit), text)

    def pick_file(self, path):
        self.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.dialog.accept()
        self.rest()

    def choose(self, menu, *path):
        for name in path:
            menu.aboutToShow.emit()
            (item,) = (each for each in menu.actions() if each.text() == name)
            assert item.isEnabled()
            menu = item.menu() or item.trigger()
        self.rest()

    def menu(self, title, *path):
        menus = self.window.menuBar().findChildren(QMenu)
        self.choose(next(m for m in menus if m.title().replace("&", "") == title), *path)

    def right_click(self, view, point: QPoint, name):
        QTest.mousePress(view, Qt.MouseButton.RightButton, pos=point)
        QTest.mouseRelease(view, Qt.MouseButton.RightButton, pos=point)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.mapToGlobal(point))
        QApplication.sendEvent(view, event)
        menu = QApplication.activePopupWidget()
        (item,) = (each for each in menu.actions() if each.text() == name)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(item).center())
        self.rest()

    def tile_menu(self, row, name):
        view = self.gallery.view
        view.scrollTo(index := view.model().index(row))
        self.right_click(view.viewport(), view.visualRect(index).center(), name)

    def photos_tab(self):
        tabs = self.window.event_page.tabs
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(tabs.count() - 1).center())
        self.rest()
