"""A strip at the foot of the window that says what is going on behind it."""

from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from desktop import wording
from desktop.ui.session import Session
from desktop.ui.widgets.basics import STRETCH, Button, label, row
from desktop.worker.messages import EmbedPhotos, Progressed

_STAGES = {
    "listing": "Looking for photos",
    "reading": "Reading photos",
    "grouping": "Finding events",
    "thumbnails": "Making thumbnails",
}


class _Meter(QWidget):
    def __init__(self, name: str, *buttons: Button) -> None:
        super().__init__()
        self.text = label(tone="muted", wrap=False)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(110)
        self._bar.setAccessibleName(name)
        self.setLayout(row(self._bar, self.text, *buttons, spacing=10))

    def report(self, text: str, done: int = 0, total: int = 0) -> None:
        self.text.setText(text)
        self._bar.setValue(round(100 * done / total) if total else 0)
        self.setVisible(bool(text))


class ActivityBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("activity")
        self._session, backlog = session, session.backlog
        self._to_see = 0
        self.pause = Button("Pause", self._pause_or_resume, glyph="pause", look="quiet")
        self.cancel = Button("Cancel", backlog.cancel, glyph="close", look="quiet")
        self.indexing = _Meter("Indexing")
        self.writing = _Meter("Writing all stories", self.pause, self.cancel)
        self.learning = _Meter("Training a writer")
        self.setLayout(row(self.indexing, self.learning, STRETCH, self.writing, margins=(18, 2)))
        self.setMinimumHeight(36)
        for signal in (session.scanner.progressed, session.models.noticed, backlog.progressed):
            signal.connect(self._refresh)
        session.learner.progressed.connect(self._refresh)
        self._refresh()

    def _pause_or_resume(self) -> None:
        backlog = self._session.backlog
        (backlog.pause if backlog.state == "running" else backlog.start)()

    def _refresh(self) -> None:
        indexing, writing = self._indexing(), self._writing()
        self.indexing.report(*indexing)
        self.writing.report(*writing)
        learner = self._session.learner
        self.learning.report(learner.status, round(100 * learner.share), 100)
        self.setVisible(bool(indexing[0] or writing[0] or learner.job))

    def _indexing(self) -> tuple[str, int, int]:
        models = self._session.models
        if download := models.download:
            sizes = f"{wording.size(download.done)} of {wording.size(download.total)}"
            return wording.dotted("Downloading a model, once", sizes), download.done, download.total
        if scan := self._session.scanner.progress:
            return _counted(_STAGES[scan.stage], scan.done, scan.total)
        if isinstance(looked := models.latest.get(EmbedPhotos()), Progressed) and looked.total:
            # After giving way to a story, the job counts again from what is left.
            self._to_see = max(self._to_see, looked.total)
            seen = self._to_see - looked.total + looked.done
            return _counted("Looking at your photos", seen, self._to_see)
        if EmbedPhotos() not in models.latest:
            self._to_see = 0
        return "", 0, 0

    def _writing(self) -> tuple[str, int, int]:
        backlog = self._session.backlog
        if backlog.state == "idle":
            return "", 0, 0
        running, seconds = backlog.state == "running", backlog.seconds_left
        if self.pause.accessibleName() != (verb := "Pause" if running else "Resume"):
            self.pause.dress(verb, "pause" if running else "play")
        what = "Writing stories" if running else "Writing is paused"
        text, done, total = _counted(what, backlog.written, backlog.written + backlog.left)
        left = wording.time_left(seconds) if running and seconds is not None else ""
        return wording.dotted(text, left), done, total


def _counted(what: str, done: int, total: int) -> tuple[str, int, int]:
    return wording.dotted(what, f"{done:,} of {total:,}" if total else ""), done, total
