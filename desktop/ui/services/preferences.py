"""The user's choices, read once from the library and written back as they change."""

from typing import Any

from PySide6.QtCore import QObject, Signal

from desktop.library import Library
from desktop.ui.services.desk import Desk
from engine.story import DEFAULT_WRITER

_DEFAULTS: dict[str, Any] = {
    "appearance": "system",
    "voice": "we",
    "writer": DEFAULT_WRITER,
    "window_geometry": "",
    "write_all": "idle",
}


class Preferences(QObject):
    changed = Signal(str)

    def __init__(self, library: Library, desk: Desk) -> None:
        super().__init__(desk)
        self._desk = desk
        self._values = {key: library.settings.get(key, usual) for key, usual in _DEFAULTS.items()}

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def set(self, key: str, value: Any) -> None:
        if value != self._values[key]:
            self._values[key] = value
            self._desk.change(lambda library: library.settings.set(key, value))
            self.changed.emit(key)
