"""What is hidden, and the way to bring it back."""

from datetime import datetime

from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from desktop import wording
from desktop.library.records import HideRule
from desktop.ui.gallery import steps
from desktop.ui.gallery.page import GalleryPage
from desktop.ui.look import fonts
from desktop.ui.services.desk import Feed
from desktop.ui.session import Session
from desktop.ui.timeline import sheets
from desktop.ui.widgets.basics import STRETCH, Button, column, label, row
from desktop.ui.widgets.prompt import Prompt, TimeField


class HiddenPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.gallery = GalleryPage(session, "Hidden photos")
        self.gallery.follow(
            sheets.hidden, "Nothing is hidden", "Hide a photo, an event or a folder from its menu."
        )
        self._rules = QScrollArea(widgetResizable=True)
        self._rules.setAccessibleName("Hidden folders and dates")
        self._rules.hide()
        title = label("Hidden", fonts.serif(2.9), wrap=False)
        dates = Button("Hide a range of dates…", self._ask_dates, glyph="calendar")
        about = label("These stay out of the timeline, search, stories and exports.", tone="muted")
        head = column(row(title, STRETCH, dates), about, self._rules, margins=(36, 14))
        self.setLayout(column(head, self.gallery, spacing=0))
        self.setFocusProxy(self.gallery)
        feed: Feed[list[HideRule]] = Feed(session.desk, self, self._show_rules)
        feed.follow(lambda library: [r for r in library.hiding.rules() if r.photo_id is None])

    def _show_rules(self, rules: list[HideRule]) -> None:
        panel = QFrame()
        panel.setObjectName("panel")
        panel.setLayout(column(*map(self._line, rules), spacing=6, margins=(16, 10)))
        self._rules.setWidget(panel)
        self._rules.setFixedHeight(min(panel.sizeHint().height(), 190))
        self._rules.setVisible(bool(rules))

    def _line(self, rule: HideRule) -> QWidget:
        what = str(rule.folder) if rule.folder else wording.days(rule.first, rule.last)
        step = steps.remove_rules([rule], rule)
        button = Button("Show again", lambda: self._session.history.do("Show again", step))
        button.setAccessibleName(f"Show {what} again")
        photos = label(wording.count(rule.photo_count, "photo"), tone="muted", wrap=False)
        line = QWidget()
        line.setLayout(parts := row(label(what), photos, button, spacing=14))
        parts.setStretch(0, 1)
        return line

    def _ask_dates(self) -> None:
        first, last = (TimeField(n, datetime.now(), day_only=True) for n in ("From", "To"))

        def hide() -> None:
            days = sorted([first.value().date(), last.value().date()])
            rule = HideRule(0, None, None, days[0], days[1], 0)
            self._session.history.do("Hide dates", steps.add_rule(rule))

        why = "Every photo from these days is hidden, also those that you add later."
        fields = row(first, label("to", wrap=False), last)
        Prompt(self, "Hide a range of dates", why, fields, verb="Hide", then=hide)
