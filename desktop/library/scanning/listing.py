"""Comparing an added folder with what the library knows of it, without opening a file."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from desktop.library.folders import Boundaries
from desktop.library.reading import PhotoFile, Skipped, walk
from desktop.library.store import Store
from desktop.library.values import below, to_path, within


class Listing:
    def __init__(self, store: Store, root: bytes, boundaries: Boundaries) -> None:
        self.root = root
        self.others = boundaries.inside(root)
        self._exclude = [store.thumbnails, *map(to_path, self.others)]
        # Each known file's id, stamp and offline flag. Those left after the walk have vanished.
        self.unseen: dict[bytes, tuple[int, str, int]] = {
            path: (file_id, stamp, offline)
            for path, file_id, stamp, offline in store.run(
                "SELECT path, id, stamp, offline FROM files WHERE path BETWEEN ? AND ?",
                *below(root),
            )
            if not self.others or self.owns(path)
        }
        self.found = 0
        self.returned: list[int] = []  # files that were offline, and are back as they were
        self.unread: list[int] = []  # known files that changed and could not be read
        self.skipped: dict[bytes, str] = {}
        self._unreachable: set[bytes] = set()
        self._folders: set[bytes] = set()
        self._known_mounts = store.column(
            "SELECT path FROM folders WHERE kind = 'mount' AND path BETWEEN ? AND ?", *below(root)
        )

    def owns(self, path: bytes) -> bool:
        return within(path, self.root) and not any(within(path, other) for other in self.others)

    def changes(self) -> Iterator[PhotoFile | None]:
        """Walk the folder: each file that needs reading, and None for each that does not."""
        separator = os.fsencode(os.sep)
        for item in walk(to_path(self.root), self._exclude):
            path = os.fsencode(item.path)
            if isinstance(item, Skipped):
                self.skipped[path] = item.reason
                if item.unreachable or path in self.unseen:
                    self._unreachable.add(path)
                yield None
                continue
            self.found += 1
            self._folders.add(path.rpartition(separator)[0])
            file_id, stamp, offline = self.unseen.pop(path, (0, None, False))
            if stamp == item.stamp and offline:
                self.returned.append(file_id)
            yield None if stamp == item.stamp else item

    @property
    def offline(self) -> bool:
        return not self.found and (bool(self.unseen) or self.root in self._unreachable)

    def mounts(self) -> dict[bytes, bool]:
        """The folders here that are on another drive, and whether each is offline now."""
        devices: dict[bytes, int | None] = {self.root: _device(self.root)}
        for folder in self._folders:
            while folder not in devices and within(folder, self.root):
                devices[folder] = _device(folder)
                folder = os.path.dirname(folder)
        online = [
            folder
            for folder, device in devices.items()
            if folder != self.root and device != devices[os.path.dirname(folder)]
        ]
        gone = [mount for mount in self._known_mounts if mount not in devices and self.owns(mount)]
        return dict.fromkeys(online, False) | dict.fromkeys(gone, True)

    def sort_vanished(self, mounts: dict[bytes, bool]) -> tuple[list[bytes], list[bytes]]:
        """The known files that were not found: those out of reach, and those that were deleted."""
        # A drive that was pulled during the walk explains any file that seems to have gone.
        if self.offline or not os.path.isdir(self.root):
            return list(self.unseen), []
        losses = Counter(os.path.dirname(path) for path in self.unseen)
        away = self._unreachable | {mount for mount, offline in mounts.items() if offline}
        away |= {folder for folder, count in losses.items() if count > 1 and _is_empty(folder)}
        away_folders = {folder for folder in losses if not away.isdisjoint(_lineage(folder))}
        offline, deleted = list[bytes](), list[bytes]()
        for path in self.unseen:
            is_away = path in away or os.path.dirname(path) in away_folders
            (offline if is_away else deleted).append(path)
        return offline, deleted


def _lineage(folder: bytes) -> Iterator[bytes]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def _device(folder: bytes) -> int | None:
    with suppress(OSError):
        return os.stat(folder).st_dev
    return None


def _is_empty(folder: bytes) -> bool:
    with suppress(OSError):
        return not os.listdir(folder)
    return False
