"""The folders that make up the library, and taking one out of it."""

import os
from collections import Counter
from pathlib import Path

from desktop.library.records import Folder, Skipped
from desktop.library.spelling import respelled
from desktop.library.store import Store
from desktop.library.values import below, to_path, within
from engine.errors import AlbumtaleError

_PATH_COLUMNS = (
    ("files", "path"),
    ("folders", "path"),
    ("hide_rules", "folder"),
    ("photos", "folder"),
)


class Boundaries:
    """Which added folder a path belongs to: the deepest one, unless it was removed from that."""

    def __init__(self, store: Store) -> None:
        self.kinds: dict[bytes, str] = store.mapping(
            "SELECT path, kind FROM folders WHERE kind != 'mount' ORDER BY length(path) DESC"
        )
        self.roots = sorted(path for path, kind in self.kinds.items() if kind == "added")

    def root_of(self, path: bytes) -> bytes | None:
        nearest = next((folder for folder in self.kinds if within(path, folder)), None)
        return nearest if nearest is not None and self.kinds[nearest] == "added" else None

    def inside(self, root: bytes) -> list[bytes]:
        """The folders under a root that are not its to read."""
        return [folder for folder in self.kinds if folder != root and within(folder, root)]


def stored_path(store: Store, path: Path) -> bytes | None:
    """How the library spells a file or folder that it knows, through any links and in any case.

    Added folders are stored resolved, and links inside them as they were walked.
    """
    path = Path(os.path.abspath(path))
    for start in (path, *path.parents):
        typed = Path(os.path.realpath(start)) / path.relative_to(start)
        if _knows(store, spelling := os.fsencode(typed)):
            return spelling
        if _knows(store, spelling := respelled(store, typed)):
            return spelling
    return None


def new_path(store: Store, path: Path) -> bytes:
    """How the library will spell a folder that it does not know yet."""
    return respelled(store, Path(os.path.realpath(path)))


def _knows(store: Store, path: bytes) -> bool:
    sql = "SELECT 1 FROM {0} WHERE {1} = ? OR {1} BETWEEN ? AND ? LIMIT 1"
    return any(store.value(sql.format(*column), path, *below(path)) for column in _PATH_COLUMNS)


class Folders:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, path: Path) -> Path:
        """Note a folder for the next scan, and return the added folder that covers it."""
        store = self._store
        with store.editing():
            folder = stored_path(store, path) or new_path(store, path)
            if folder not in Boundaries(store).roots and not os.path.isdir(folder):
                problem = "is a file, not a folder" if path.exists() else "does not exist"
                raise AlbumtaleError(f"{path} {problem}.")
            store.run("DELETE FROM folders WHERE path = ? AND kind = 'excluded'", folder)
            root = Boundaries(store).root_of(folder)
            if root is None or not _is_walked(to_path(folder), to_path(root)):
                store.run("REPLACE INTO folders (path, kind) VALUES (?, 'added')", root := folder)
        return to_path(root)

    def roots(self) -> list[Folder]:
        sql = "SELECT path, offline FROM folders WHERE kind = 'added' ORDER BY path"
        return [
            Folder(to_path(path), True, bool(offline), sum(self._counts(path).values()))
            for path, offline in self._store.rows(sql)
        ]

    def tree(self) -> list[Folder]:
        """The added folders and those in them that lead to a photo, each before its children."""
        boundaries = Boundaries(self._store)
        offline = self._store.column("SELECT path FROM folders WHERE offline")
        totals = Counter(dict.fromkeys(boundaries.roots, 0))
        for root in boundaries.roots:
            if not any(within(root, other) for other in boundaries.roots if other != root):
                for folder, count in self._counts(root).items():
                    totals[folder] += count
                    while folder != root:
                        folder = os.path.dirname(folder)
                        totals[folder] += count
        return [
            Folder(
                path=to_path(folder),
                root=folder in boundaries.roots,
                offline=any(within(folder, gone) for gone in offline),
                photo_count=totals[folder],
            )
            for folder in sorted(totals, key=lambda folder: folder.split(os.fsencode(os.sep)))
        ]

    def skipped(self) -> list[Skipped]:
        rows = self._store.rows("SELECT path, reason FROM skipped ORDER BY path")
        return [Skipped(to_path(path), reason) for path, reason in rows]

    def remove(self, path: Path) -> None:
        """Stop showing and scanning a folder. All that the user did there is kept."""
        from desktop.library.removal import remove_folder

        remove_folder(self._store, self.known(path))

    def forget(self, path: Path) -> None:
        """Erase a folder's photos from the library, with their stories and thumbnails."""
        from desktop.library.removal import forget_folder

        forget_folder(self._store, self.known(path))

    def known(self, path: Path) -> bytes:
        folder = stored_path(self._store, path)
        if folder is None or self._store.value("SELECT 1 FROM files WHERE path = ?", folder):
            raise AlbumtaleError(f"{path} is not a folder of the library.")
        return folder

    def _counts(self, root: bytes) -> dict[bytes, int]:
        return self._store.mapping(
            """SELECT folder, count(*) FROM photos
                WHERE folder BETWEEN ? AND ? AND (folder = ? OR folder >= ?)
                    AND state = 'present' AND NOT hidden GROUP BY folder""",
            root,
            below(root)[1],
            root,
            below(root)[0],
        )


def _is_walked(folder: Path, root: Path) -> bool:
    """A scan passes over such folders as `.hidden`, unless the user adds them by name."""
    from desktop.library.reading.skipping import why_skip_folder

    between = [step for step in (folder, *folder.parents) if root in step.parents]
    return not any(why_skip_folder(step) for step in between)
