"""Small values that are kept with the library."""

import json
from typing import Any

from desktop.library.store import Store


class Settings:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, key: str, default: Any = None) -> Any:
        stored = self._store.value("SELECT value FROM settings WHERE key = ?", key)
        return default if stored is None else json.loads(stored)

    def set(self, key: str, value: Any) -> None:
        with self._store.writing():
            self._store.run("REPLACE INTO settings VALUES (?, ?)", key, json.dumps(value))
