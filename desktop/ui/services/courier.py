"""Calls a function on the window's thread, from any other."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal, Slot


class Courier(QObject):
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._open = True
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, function: Callable[..., object], *args: Any) -> None:
        if self._open:
            self._posted.emit(partial(function, *args))

    def close(self) -> None:
        """Deliver nothing more, not even what is on its way."""
        self._open = False

    @Slot(object)
    def _deliver(self, call: Callable[[], object]) -> None:
        if self._open:
            call()
