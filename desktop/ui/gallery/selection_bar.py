"""Floats over a gallery while something is picked, with what can be done to it."""

from PySide6.QtWidgets import QFrame, QMenu, QWidget

from desktop import wording
from desktop.library.records import Event
from desktop.ui.gallery.commands import Commands
from desktop.ui.gallery.view import GalleryView
from desktop.ui.look import fonts
from desktop.ui.widgets.basics import Button, label, row


class SelectionBar(QFrame):
    def __init__(self, page: QWidget, view: GalleryView, commands: Commands) -> None:
        super().__init__(page)
        self.setObjectName("banner")
        self._view, self._commands = view, commands
        self.count = label("", fonts.sans(bold=True), wrap=False)
        self.story = Button("Make a story", commands.make_story, glyph="pen", look="primary")
        self.merge = Button("Merge", commands.merge, look="primary")
        self.like = Button("Favourite", commands.favourite, glyph="heart", look="quiet")
        self.conceal = Button("Hide", commands.hide, glyph="hidden", look="quiet")
        self.reveal = Button("Show again", commands.hide, look="primary")
        self._more = Button("More", glyph="more", look="quiet", bare=True)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self._more.setMenu(self._menu)
        clear = Button(
            "Select nothing", view.clearSelection, glyph="close", look="quiet", bare=True
        )
        buttons = (self.story, self.merge, self.reveal, self.like, self.conceal, self._more, clear)
        self.setLayout(row(8, self.count, 10, *buttons, spacing=4, margins=(8, 6)))
        view.chosen.connect(self._refresh)
        view.arranged.connect(self._refresh)
        self.hide()

    def _fill(self) -> None:
        self._menu.clear()
        self._commands.fill(self._menu)

    def _refresh(self) -> None:
        if not self._view.selectionModel().hasSelection():
            self.hide()
            return
        subjects, hidden = self._commands.in_hand(), self._commands.all_hidden()
        events = sum(isinstance(each, Event) for each in subjects)
        noun = "event" if events == len(subjects) else "item" if events else "photo"
        self.count.setText(wording.count(len(subjects), noun))
        self.story.setVisible(not events and not hidden)
        self.merge.setVisible(events == len(subjects) > 1)
        self.reveal.setVisible(hidden)
        for button in (self.like, self.conceal, self._more):
            button.setVisible(not hidden)
        self.show()
        self.adjustSize()
        area = self._view.geometry()
        self.move(area.right() - self.width() - 72, area.top() + 8)
        self.raise_()
