"""Where thumbnails live. They stand in for offline photos, so they are data and not a cache."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from desktop.library.records import Photo
from desktop.library.store import Store

_ABANDONED_SECONDS = 3600
# The library may be in a folder of the user's, so nothing else is ever erased.
_OURS = re.compile(r"\d+/(\d+-\d+|\.[0-9a-f]{16}\.part)\.jpg")


def thumbnail_path(folder: Path, photo_id: int, revision: int) -> Path:
    return folder / f"{photo_id // 1000}/{photo_id}-{revision}.jpg"


def ensure_thumbnail(photo: Photo) -> Path:
    """The photo's thumbnail, made now if a scan has not reached it. Safe on any thread.

    This is how the photos on screen go ahead of the backlog. Raises `UnreadablePhoto`.
    """
    if not photo.thumbnail.exists():
        from desktop.library.reading import make_preview

        make_preview(photo.path, photo.thumbnail)
    return photo.thumbnail


def sweep_thumbnails(store: Store) -> set[int]:
    """Erase those of deleted, forgotten and changed photos. Returns the photos that have one."""
    # Listing comes first, so that a thumbnail which appears meanwhile is not taken for a stray.
    shelves = {name: shelf for shelf, _, names in os.walk(store.thumbnails) for name in names}
    wanted = store.run(
        "SELECT id || '-' || revision || '.jpg', id FROM photos WHERE state != 'deleted'"
    )
    present = {photo_id for name, photo_id in wanted if shelves.pop(name, None)}
    for name, shelf in shelves.items():
        stray = Path(shelf, name)
        if not _OURS.fullmatch(stray.relative_to(store.thumbnails).as_posix()):
            continue
        # Windows refuses to erase a file that is open. The next sweep will.
        with suppress(FileNotFoundError, PermissionError):
            being_written = name.startswith(".")
            if not being_written or stray.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                stray.unlink()
    return present


class Thumbnails:
    ensure = staticmethod(ensure_thumbnail)
