"""What the pages of one window share, and the work that goes on behind them."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, Signal

from desktop import wording
from desktop.library import Library
from desktop.library.records import ScanReport
from desktop.ui.learning.learner import Learner
from desktop.ui.services.backlog import Backlog
from desktop.ui.services.desk import Desk
from desktop.ui.services.history import History, Step
from desktop.ui.services.models import MakeWorker, Models, Outcome
from desktop.ui.services.pictures import Pictures
from desktop.ui.services.preferences import Preferences
from desktop.ui.services.scanner import Scanner
from desktop.ui.services.scribe import Scribe
from desktop.worker.messages import (
    Downloading,
    EmbedPhotos,
    Failed,
    Finished,
    Notice,
    Priority,
    WriteStory,
)


class Session(QObject):
    warned = Signal(str, object)  # a message that stays, and a Remedy or None
    told = Signal(str, object)  # one that passes
    event_wanted = Signal(int, int)  # an event's id, and one of its streams' or 0
    photos_wanted = Signal(object, int)  # to be viewed, from this position
    settings_wanted = Signal()
    learning_wanted = Signal()

    def __init__(self, library: Library, make_worker: MakeWorker) -> None:
        super().__init__()
        self.library = library  # this thread's own: pages go through the desk
        self.desk = Desk(library.home, self)
        self.history = History(self.desk)
        self.preferences = Preferences(library, self.desk)
        self.pictures = Pictures(library.home, self)
        self.scanner = Scanner(library.home, self)
        self.models = Models(library.home, make_worker, self)
        self.scribe = Scribe(self.models, self.preferences)
        self.backlog = Backlog(self.desk, self.models, self.scribe, self.preferences)
        self.learner = Learner(library, make_worker, self.desk, self.preferences)
        self._offline: tuple[Path, ...] = ()
        self._announced: set[str] = set()
        self._looking_failed = self._look_again = False
        self.desk.failed.connect(self._desk_failed)
        self.scanner.finished.connect(self._scanned)
        self.scanner.progressed.connect(self._hold_backlog)
        self.scanner.failed.connect(self._scan_failed)
        self.models.noticed.connect(self._announce_download)
        self.scribe.ended.connect(self._story_ended)
        self.learner.finished.connect(self._learned)
        self.learner.failed.connect(lambda message: self.warned.emit(message, None))
        self.backlog.stalled.connect(self._backlog_stalled)
        self.backlog.completed.connect(self._backlog_completed)

    @property
    def indexing(self) -> bool:
        return self.scanner.progress is not None or EmbedPhotos() in self.models.latest

    def resume(self) -> None:
        """Catch up with what changed on disk, and with what the last run left unfinished."""

        def go(has_folders: bool) -> None:
            if has_folders:
                self.scan()
            self.backlog.carry_on()

        self.desk.ask(lambda library: bool(library.folders.roots()), go)

    def scan(self, folders: list[Path] | None = None) -> None:
        self.scanner.scan(folders)

    def do(self, text: str, step: Step, announce: str, story: int = 0) -> None:
        """Take a step whose effect is easily missed: say so, and offer to take it back."""
        self.history.do(text, step, lambda: self.told.emit(announce, ("Undo", undo)), story=story)
        index = self.history.index()

        def undo() -> None:
            if self.history.index() == index:
                self.history.undo()

    def close(self) -> None:
        self.history.blockSignals(True)  # it would announce its own destruction
        self.models.close()
        self.learner.close()
        self.scanner.close()
        self.pictures.close()
        self.desk.close()

    def _look_at_photos(self) -> None:
        self._looking_failed = False
        # A job that is under way may have listed its photos before the latest scan.
        self._look_again = EmbedPhotos() in self.models.latest
        self.models.submit(EmbedPhotos(), Priority.INDEXING, self._looked)

    def _looked(self, outcome: Outcome) -> None:
        if isinstance(outcome, Failed):
            self._looking_failed = True
            message = f"{outcome.message} You can browse your photos meanwhile."
            self.warned.emit(message, ("Try again", self._look_at_photos))
        elif isinstance(outcome, Finished) and self._look_again:
            self._look_at_photos()

    def _scanned(self, report: ScanReport, folders: list[Path]) -> None:
        self.pictures.retry()
        self.desk.changed.emit(True)
        if report.photos and not self._looking_failed:
            self._look_at_photos()
        if gone := [folder.name for folder in report.offline if folder not in self._offline]:
            self.warned.emit(
                f"{', '.join(gone)} cannot be reached. Its stories are safe, and its photos "
                "will be back when the drive is connected.",
                ("Look again", self._look_for_drives),
            )
        elif folders and report.added and report.skipped:
            added, skipped = wording.count(report.added, "photo"), report.skipped
            message = f"Added {added}, and skipped {wording.count(skipped, 'file')}."
            self.told.emit(message, ("See why", self.settings_wanted.emit))
        if not folders:
            self._offline = report.offline

    def _look_for_drives(self) -> None:
        self._offline = ()
        self.scan()

    def _scan_failed(self, message: str, folders: list[Path]) -> None:
        self.desk.changed.emit(True)
        self.warned.emit(message, ("Try again", lambda: self.scan(folders)))

    def _hold_backlog(self) -> None:
        self.backlog.held = self.scanner.progress is not None
        if not self.backlog.held:
            self.backlog.carry_on()

    def _announce_download(self, notice: Notice) -> None:
        if isinstance(notice, Downloading) and notice.model not in self._announced:
            self._announced.add(notice.model)
            self.told.emit(
                f"Downloading a model from huggingface.co, once ({wording.size(notice.total)}). "
                "Nothing of yours is sent, and you can browse meanwhile.",
                None,
            )

    def _desk_failed(self, message: str, retry: object) -> None:
        self.warned.emit(message, ("Try again", retry) if retry else None)

    def _story_ended(self, outcome: Outcome) -> None:
        if isinstance(outcome, Finished):
            self.desk.changed.emit(True)
        elif isinstance(outcome, Failed):
            job = cast(WriteStory, outcome.job)
            self.warned.emit(outcome.message, ("Try again", lambda: self.scribe.retry(job)))

    def _learned(self, message: str) -> None:
        self.told.emit(message, ("Show", self.learning_wanted.emit))

    def _backlog_stalled(self, message: str) -> None:
        self.warned.emit(f"Writing is paused. {message}", ("Try again", self.backlog.start))

    def _backlog_completed(self, written: int, unwritten: int, failures: list[str]) -> None:
        if failures:
            stories = wording.count(len(failures), "story", "stories")
            retry = ("Try again", self.backlog.start)
            self.warned.emit(f"{stories} could not be written. {failures[-1]}", retry)
        else:
            new = f"Wrote {wording.count(written, 'story', 'stories')}. " if written else ""
            left = f"That leaves {wording.count(unwritten, 'story', 'stories')} unwritten."
            self.told.emit(new + (left if unwritten else "All your stories are written."), None)
