"""Pictures at the exact size of the screen's pixels, decoded on other threads and cached."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QSize, QTimer, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget

from desktop.library import Library
from desktop.library.records import Photo
from desktop.ui.services.courier import Courier
from desktop.ui.services.decoding import Size, from_original, from_thumbnail
from desktop.ui.services.desk import EXPECTED_ERRORS

_CACHE_BYTES = 40_000_000  # or a little over two windows full, if that is more
_CALM_MS = 200
_QUEUE = 200  # older requests than these have scrolled out of sight


class Picture(NamedTuple):
    id: int  # a photo's
    thumbnail: Path  # its name changes with the picture


Request = tuple[Picture, Size]


class _Queue:
    """Newest first, and one request for a picture: resizing a window asks for many sizes."""

    def __init__(self) -> None:
        self._waiting: OrderedDict[Picture, Size] = OrderedDict()
        self._signal = threading.Condition()
        self._closed = False

    def put(self, picture: Picture, size: Size) -> list[Request]:
        """Returns the requests that this one pushed out."""
        with self._signal:
            dropped = [(picture, self._waiting.pop(picture))] if picture in self._waiting else []
            self._waiting[picture] = size
            if len(self._waiting) > _QUEUE:
                dropped.append(self._waiting.popitem(last=False))
            self._signal.notify()
            return dropped

    def take(self) -> Request | None:
        with self._signal:
            self._signal.wait_for(lambda: self._waiting or self._closed)
            return None if self._closed else self._waiting.popitem()

    def close(self) -> None:
        with self._signal:
            self._closed = True
            self._signal.notify_all()


class Pictures(QObject):
    """The thumbnail comes first. Where it is too small, the original then replaces it."""

    loaded = Signal(int)  # a photo's id

    def __init__(self, home: Path | None, parent: QObject) -> None:
        super().__init__(parent)
        self._home = home
        self._courier = Courier(self)
        self._cache: OrderedDict[Request, QPixmap] = OrderedDict()
        self._latest: dict[Picture, Size] = {}
        self._bytes, self._limit = 0, _CACHE_BYTES
        self._rough: set[Request] = set()  # cached, but still to be sharpened
        self._failed: set[Request] = set()
        self.pending: set[Request] = set()
        # Originals wait until the scrolling stops: most of what passes is never looked at.
        self._calm = QTimer(self, singleShot=True, interval=_CALM_MS)
        self._calm.timeout.connect(self._sharpen)
        self._put_off: set[int] = set()
        self._thumbnails, self._originals = _Queue(), _Queue()
        # One thread for originals: each can take hundreds of megabytes while it is decoded.
        self._threads = [
            threading.Thread(target=self._decode, args=[queue], daemon=True, name="pictures")
            for queue in (self._thumbnails, self._thumbnails, self._originals)
        ]
        for thread in self._threads:
            thread.start()

    def get(self, picture: Picture, size: QSize, widget: QWidget) -> QPixmap | None:
        """The best there is so far to cover `size` in `widget`. `loaded` announces better."""
        ratio, screen = widget.devicePixelRatioF(), widget.window().size()
        self._limit = max(self._limit, round(9 * screen.width() * screen.height() * ratio**2))
        request = (
            picture,
            (max(round(size.width() * ratio), 1), max(round(size.height() * ratio), 1)),
        )
        known = request in self._cache
        if request not in self.pending and request not in self._failed:
            if not known:
                self._enqueue(self._thumbnails, request)
                self._calm.start()
            elif request in self._rough and self._calm.isActive():
                self._put_off.add(picture.id)
            elif request in self._rough:
                self._enqueue(self._originals, request)
        if known:
            self._cache.move_to_end(request)
            return self._cache[request]
        return self._cache.get((picture, self._latest.get(picture, (0, 0))))

    def retry(self) -> None:
        """Try again what could not be read, as when a drive is back."""
        failed, self._failed = self._failed, set()
        for picture, _ in failed:
            self.loaded.emit(picture.id)

    def close(self) -> None:
        self._courier.close()
        self._thumbnails.close()
        self._originals.close()
        for thread in self._threads:
            thread.join(0.2)  # one may be stuck on a drive that has gone

    def _sharpen(self) -> None:
        """Whatever is still in sight is painted again, and so asks again."""
        while self._put_off:
            self.loaded.emit(self._put_off.pop())

    def _enqueue(self, queue: _Queue, request: Request) -> None:
        self.pending.add(request)
        self.pending.difference_update(queue.put(*request))

    def _decode(self, queue: _Queue) -> None:
        with ExitStack() as stack:
            library: Callable[[], Library] = cache(
                lambda: stack.enter_context(Library.open(self._home))
            )

            def photo(photo_id: int) -> Photo:
                return library().photos.get(photo_id)

            while request := queue.take():
                (photo_id, thumbnail), size = request
                try:
                    if queue is self._originals:
                        image, sharp = from_original(photo(photo_id), size), True
                    else:
                        if not thumbnail.exists():
                            thumbnail = library().thumbnails.ensure(photo(photo_id))
                        image, sharp = from_thumbnail(thumbnail, size)
                except (*EXPECTED_ERRORS, MemoryError):
                    image, sharp = None, False
                self._courier.post(self._arrived, request, image, sharp)

    def _arrived(self, request: Request, image: QImage | None, sharp: bool) -> None:
        self.pending.discard(request)
        if image is None:
            self._failed.add(request)
            return
        self._drop(request)
        self._cache[request] = QPixmap.fromImage(image)
        self._latest[request[0]] = request[1]
        self._bytes += 4 * request[1][0] * request[1][1]
        if not sharp:
            self._rough.add(request)
        while self._bytes > self._limit and len(self._cache) > 1:
            self._drop(next(iter(self._cache)))
        self.loaded.emit(request[0].id)

    def _drop(self, request: Request) -> None:
        picture, size = request
        if self._cache.pop(request, None) is not None:
            self._bytes -= 4 * size[0] * size[1]
            self._rough.discard(request)
            if self._latest.get(picture) == size:
                del self._latest[picture]
