"""One spelling for a path, on disks that ignore letter case or how an accent is encoded."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path

from desktop.library.store import Store
from desktop.library.values import to_path


def respelled(store: Store, path: Path) -> bytes:
    """An absolute path as a scan would store it: as its folder was added, then as on the disk."""
    added = map(to_path, store.column("SELECT path FROM folders"))
    known = {step for folder in added for step in (folder, *folder.parents)}
    spelled = Path(path.anchor)
    for name in path.parts[1:]:
        parent, spelled = spelled, spelled / name
        if str(spelled) not in map(str, known):  # on Windows, equal paths may differ in case
            names = sorted(step.name for step in known if step.parent == parent)
            with suppress(OSError):
                names += os.listdir(parent)
            spelled = next(
                (parent / other for other in names if _also_named(spelled, other)), spelled
            )
    return os.fsencode(spelled)


def _also_named(path: Path, name: str) -> bool:
    with suppress(OSError):
        return _folded(name) == _folded(path.name) and os.path.samestat(
            os.lstat(path), os.lstat(path.parent / name)
        )
    return False


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
