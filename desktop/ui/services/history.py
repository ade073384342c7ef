"""Undo and redo for changes to the library."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from desktop.library import Library
from desktop.ui.services.desk import Desk

# A step changes the library and returns the step that takes it back.
Step = Callable[[Library], "Step"]
Then = Callable[[], object]


def nothing(_: Library) -> Step:
    return nothing


def reversible(do: Callable[[Library], object], undo: Callable[[Library], object]) -> Step:
    def step(library: Library) -> Step:
        do(library)
        return reversible(undo, do)

    return step


class _Command(QUndoCommand):
    def __init__(self, text: str, desk: Desk, step: Step, first: Then, later: Then) -> None:
        super().__init__(text)
        self._desk, self._step, self._then, self._later = desk, step, first, later

    def _turn(self, library: Library) -> None:
        with library.together():
            back = self._step(library)
        self._step = back  # only ever on the desk's thread, so always in order

    def redo(self) -> None:
        self._desk.keep(self._turn, self._then)
        self._then = self._later

    def undo(self) -> None:
        self.redo()


class History(QUndoStack):
    revisited = Signal(int)  # a story that undo or redo has changed, perhaps out of sight

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk = desk
        self._run: object = None
        self.indexChanged.connect(self._end_run)

    def do(
        self,
        text: str,
        step: Step,
        then: Then = lambda: None,
        *,
        story: int = 0,
        run: object = None,
    ) -> None:
        """Take a step. Steps in a row with an equal `run`, such as typing, are undone as one."""
        if run is not None and run == self._run:
            self._desk.keep(step, then)
        else:
            self.push(
                _Command(
                    text,
                    self._desk,
                    step,
                    then,
                    lambda: self.revisited.emit(story) if story else None,
                )
            )
            self._run = run

    def _end_run(self) -> None:
        self._run = None
