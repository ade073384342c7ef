"""Making the missing thumbnails on several threads, from the top of the timeline down."""

import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from desktop.library.reading import Appearance, make_thumbnail
from desktop.library.records import ScanProgress
from desktop.library.scanning.facts import settle
from desktop.library.store import Row, Store
from desktop.library.thumbnails import sweep_thumbnails, thumbnail_path
from desktop.library.values import readable, to_path
from engine.errors import AlbumtaleError
from engine.photo import UnreadablePhoto

# Each thread may hold a whole decoded HEIC or PNG, so their number bounds the memory.
_THREADS = min(os.cpu_count() or 1, 4)
_SAVE_SECONDS = 0.5

_Made = tuple[Row, Appearance | UnreadablePhoto]


def make_thumbnails(store: Store, advance: Callable[[ScanProgress], None]) -> None:
    again = True
    while again:  # a broken file hands over to the next file of its photo
        present = sweep_thumbnails(store)
        missing = [
            photo_id
            for photo_id, seen in store.run(
                "SELECT id, sharpness NOT NULL FROM photos WHERE +state = 'present' AND NOT offline"
            )
            if not seen or photo_id not in present
        ]
        again = bool(missing) and _make(store, _newest_first(store, missing), advance)


def _newest_first(store: Store, photo_ids: list[int]) -> list[int]:
    wanted = set(photo_ids)
    order = store.column("SELECT id FROM photos WHERE state = 'present' ORDER BY moment DESC")
    return [photo_id for photo_id in order if photo_id in wanted]


def _make(store: Store, photo_ids: list[int], advance: Callable[[ScanProgress], None]) -> bool:
    """Returns whether a file proved broken."""
    waiting, made, broken = deque(photo_ids), list[_Made](), False
    running: deque[tuple[Row, Future[Appearance]]] = deque()
    pool = ThreadPoolExecutor(_THREADS, "thumbnails")
    deadline = time.monotonic() + _SAVE_SECONDS
    try:
        while waiting or running:
            while waiting and len(running) < 4 * _THREADS:
                sql = "SELECT id, revision, path FROM photos WHERE id = ? AND state = 'present'"
                if photo := store.row(sql, waiting.popleft()):
                    target = thumbnail_path(store.thumbnails, photo["id"], photo["revision"])
                    job = pool.submit(make_thumbnail, to_path(photo["path"]), target)
                    running.append((photo, job))
            if running:
                made.append(_wait_for(store, *running.popleft()))
            if time.monotonic() > deadline or not (waiting or running):
                broken |= _save(store, made)
                done = len(photo_ids) - len(waiting) - len(running)
                advance(ScanProgress("thumbnails", done, len(photo_ids)))
                made, deadline = [], time.monotonic() + _SAVE_SECONDS
    finally:
        pool.shutdown(cancel_futures=True)
    return broken


def _wait_for(store: Store, photo: Row, job: Future[Appearance]) -> _Made:
    try:
        return photo, job.result()
    except UnreadablePhoto as error:
        return photo, error.with_traceback(None)
    except OSError as error:
        cause = error.strerror or error
        raise AlbumtaleError(f"Cannot write thumbnails in {store.thumbnails}: {cause}.") from error


def _save(store: Store, made: list[_Made]) -> bool:
    broken = []
    with store.writing():
        for photo, outcome in made:
            if isinstance(outcome, Appearance):
                stored = store.run(
                    """UPDATE photos SET sharpness = ?, look = ?, dirty = state = 'present'
                    WHERE id = ? AND revision = ?""",
                    outcome.sharpness,
                    outcome.look,
                    photo["id"],
                    photo["revision"],
                )
                if not stored.rowcount:  # forgotten or changed meanwhile
                    made_for = (photo["id"], photo["revision"])
                    thumbnail_path(store.thumbnails, *made_for).unlink(missing_ok=True)
            elif not outcome.passing:
                store.run("UPDATE files SET broken = 1 WHERE path = ?", photo["path"])
                sql = "REPLACE INTO skipped SELECT path, ?, id FROM files WHERE path = ?"
                store.run(sql, readable(outcome.reason), photo["path"])
                broken.append(photo["id"])
        settle(store, broken)
    return bool(broken)
