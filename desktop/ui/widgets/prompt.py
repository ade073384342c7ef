"""A small dialog that asks one thing. It does not block: the answer goes to a function."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QDate, QDateTime, Qt, QTime, QTimeZone
from PySide6.QtWidgets import QDateTimeEdit, QDialog, QDialogButtonBox, QLineEdit, QWidget

from desktop.ui.look import fonts
from desktop.ui.widgets.basics import Part, column, label


class Prompt(QDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        explanation: str,
        *parts: Part,
        verb: str,
        then: Callable[[], object] | None = None,
        dangerous: bool = False,
    ) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(460)
        buttons = QDialogButtonBox()
        cancel = buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.confirm = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        for button in (cancel, self.confirm):
            button.setAutoDefault(False)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        if then:
            self.accepted.connect(lambda: then())
        else:
            buttons.removeButton(cancel)  # there is nothing to decide
        heading, text = label(title, fonts.serif(1.7)), label(explanation, tone="muted")
        self.setLayout(column(heading, text, *parts, 6, buttons, spacing=12, margins=(26, 22)))
        (cancel if dangerous else self.confirm).setDefault(True)
        self.open()


def ask_text(
    parent: QWidget,
    title: str,
    explanation: str,
    text: str,
    *,
    verb: str,
    then: Callable[[str], object],
    example: str = "",
    limit: int = 200,
) -> Prompt:
    field = QLineEdit(text, placeholderText=example, maxLength=max(limit, len(text)))
    field.setAccessibleName(title)
    field.selectAll()
    return Prompt(
        parent, title, explanation, field, verb=verb, then=lambda: then(field.text().strip())
    )


class TimeField(QDateTimeEdit):
    """A wall-clock time. It is held as UTC, where no hour is skipped for summer time."""

    def __init__(self, name: str, time: datetime, *, day_only: bool = False) -> None:
        super().__init__(calendarPopup=True)
        self.setAccessibleName(name)
        self.setTimeZone(QTimeZone.utc())
        self.setDisplayFormat("d MMMM yyyy" if day_only else "d MMMM yyyy, HH:mm")
        day, clock = (
            QDate(time.year, time.month, time.day),
            QTime(time.hour, time.minute, time.second),
        )
        self.setDateTime(QDateTime(day, clock, QTimeZone.utc()))

    def value(self) -> datetime:
        day, clock = self.date(), self.time()
        return datetime(
            day.year(), day.month(), day.day(), clock.hour(), clock.minute(), clock.second()
        )
