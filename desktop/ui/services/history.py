"""Undo and redo for changes to the library."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from desktop.library import Library
from desktop.ui.services.desk import Desk, Then

# A step changes the library and returns the step that takes it back.
Step = Callable[[Library], "Step"]


def nothing(_: Library) -> Step:
    return nothing


def reversible(do: Callable[[Library], object], undo: Callable[[Library], object]) -> Step:
    def step(library: Library) -> Step:
        do(library)
        return reversible(undo, do)

    return step


class _Command(QUndoCommand):
    def __init__(self, text: str, history: "History", step: Step, first: Then, later: Then) -> None:
        super().__init__(text)
        self._history, self._step, self._then, self._later = history, step, first, later
        self.refused = False

    def _turn(self, library: Library) -> None:
        with library.together():
            back = self._step(library)
        self._step = back  # only ever on the desk's thread, so always in order

    def _refuse(self) -> None:
        self.refused = True  # not `setObsolete`, as the stack may have deleted it by now
        self._history.drop_refused()

    def redo(self) -> None:
        self._history.desk.keep(self._turn, self._then, self._refuse)
        self._then = self._later

    def undo(self) -> None:
        self.redo()


class History(QUndoStack):
    revisited = Signal(int)  # a story that undo or redo has changed, perhaps out of sight

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.desk = desk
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
            self.desk.keep(step, then)
        else:
            self.push(
                _Command(
                    text,
                    self,
                    step,
                    then,
                    lambda: self.revisited.emit(story) if story else None,
                )
            )
            self._run = run

    def undo(self) -> None:
        super().undo()
        self.drop_refused()

    def redo(self) -> None:
        super().redo()
        self.drop_refused()

    def drop_refused(self) -> None:
        """Qt deletes an obsolete command, without running it, when it is next in line."""
        for offset, drop in ((-1, super().undo), (0, super().redo)):
            while (
                isinstance(step := self.command(self.index() + offset), _Command) and step.refused
            ):
                step.setObsolete(True)
                drop()
                self.indexChanged.emit(self.index())  # which Qt omits on the side of redo

    def _end_run(self) -> None:
        self._run = None
