"""Runs one piece of training at a time, and keeps the window's choice of writer in step."""

import time
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from desktop import wording
from desktop.learning import choice
from desktop.learning.report import Report
from desktop.learning.shelf import Shelf
from desktop.library import Library
from desktop.ui.services.desk import Desk
from desktop.ui.services.models import MakeWorker, Models, Outcome
from desktop.ui.services.preferences import Preferences
from desktop.worker import messages as m

_ENOUGH_TO_TELL = 5.0  # seconds of progress, before the time left is estimated


class Learner(QObject):
    """Training has a worker process of its own, so that search and writing go on meanwhile.

    That process ends with its job, which returns its memory and makes a cancel immediate.
    """

    progressed = Signal()
    finished = Signal(str)  # what came of it
    failed = Signal(str)

    def __init__(
        self, library: Library, make_worker: MakeWorker, desk: Desk, preferences: Preferences
    ) -> None:
        super().__init__(desk)
        self.shelf = Shelf(library.folder)
        self._home, self._make_worker = library.home, make_worker
        self._desk, self._preferences = desk, preferences
        self._models: Models | None = None
        self._first: tuple[float, float] | None = None  # a moment, and the share done by then
        self.job: m.Learn | m.Train | None = None
        self.stage, self.share = "", 0.0
        self.losses: list[float] = []
        self.report: Report | None = None
        preferences.changed.connect(self._bring_voice)
        desk.changed.connect(self._follow_library)

    @property
    def status(self) -> str:
        """What is going on and how long it will take, or nothing."""
        if self._first:
            seconds, done = time.monotonic() - self._first[0], self.share - self._first[1]
            if seconds >= _ENOUGH_TO_TELL and done > 0:
                left = wording.time_left(seconds / done * (1 - self.share))
                return wording.dotted(self.stage, left)
        return self.stage

    def start(self, job: m.Learn | m.Train) -> None:
        if self.job is None:
            self.job, self.stage, self.losses, self.report = job, "Getting ready", [], None
            self._models = Models(self._home, self._make_worker, self)
            self._models.noticed.connect(self._hear)
            self._models.submit(job, m.Priority.BACKLOG, self._end)
            self.progressed.emit()

    def cancel(self) -> None:
        if self._models and self.job:
            self._models.cancel(self.job)

    def close(self) -> None:
        if models := self._models:
            self._models = None
            models.close()
            models.deleteLater()
            self._desk.change(lambda _: self.shelf.sweep())

    def add(self, folder: Path) -> None:
        self._desk.change(
            lambda _: self.shelf.add(folder),
            lambda kept: self.finished.emit(f"{kept.name} is now among your writers."),
        )

    def delete(self, name: str) -> None:
        self._desk.change(lambda library: choice.delete(library, name))

    def _hear(self, notice: m.Notice) -> None:
        if isinstance(notice, m.Downloading):
            self.stage = f"Downloading a model, once ({wording.size(notice.total)})"
            self.share, self._first = notice.done / max(notice.total, 1), None
        elif isinstance(notice, m.Advanced):
            restarted = isinstance(self.job, m.Train) and notice.stage != self.stage
            if restarted or self._first is None:
                self._first = time.monotonic(), notice.share
            self.stage, self.share = notice.stage, notice.share
            self.losses += [] if notice.loss is None else [notice.loss]
        self.progressed.emit()

    def _end(self, outcome: Outcome) -> None:
        self.job, self.stage, self.share, self._first = None, "", 0.0, None
        self.close()
        if isinstance(outcome, m.Finished) and isinstance(outcome.result, Report):
            self.report = outcome.result
            self.finished.emit(outcome.result.headline)
        elif isinstance(outcome, m.Finished):
            self.finished.emit(f"Training is done: {outcome.result} is now among your writers.")
        elif isinstance(outcome, m.Failed):
            self.failed.emit(outcome.message)
        self.progressed.emit()

    def _bring_voice(self, key: str) -> None:
        if key == "writer" and (kept := self.shelf.find(self._preferences[key])) and kept.voice:
            self._preferences.set("voice", kept.voice)

    def _follow_library(self) -> None:
        """The worker and the command line switch writers too."""
        edits = self._desk.edits

        def adopt(chosen: choice.Choice) -> None:
            if edits == self._desk.edits:  # or else a newer choice may be on its way there
                self._preferences.set("writer", chosen.writer)
                self._preferences.set("voice", chosen.voice)

        self._desk.ask(choice.chosen, adopt)
