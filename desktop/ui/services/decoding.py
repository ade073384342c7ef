"""From a file to an image that covers a given size. Never called on the window's thread."""

import math
from pathlib import Path
from typing import cast

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from desktop.library.records import Photo
from engine.errors import AlbumtaleError

Size = tuple[int, int]
_STRETCH = 1.1  # how far a thumbnail can be enlarged before it looks soft
_STRIP = 64  # rows
_CUT = (0.5, 0.38)  # what must be cut comes less from the top, where the faces are


def from_thumbnail(path: Path, size: Size) -> tuple[QImage, bool]:
    """The image, and whether it is sharp at this size.

    A thumbnail is already upright and sRGB, so Qt reads it, and the first screen does not wait
    for the photo loader's imports.
    """
    # Qt opens the file itself. With a device made in Python it would wait for Python's lock while
    # holding its image plug-ins' lock, which the window's thread takes in the other order.
    reader = QImageReader(str(path), b"jpeg")
    stored = reader.size()
    scaled = stored.scaled(QSize(*size), Qt.AspectRatioMode.KeepAspectRatioByExpanding)
    spare = scaled - QSize(*size)
    reader.setQuality(100)  # which here means smooth scaling
    reader.setScaledSize(scaled)
    reader.setScaledClipRect(
        QRect(int(spare.width() * _CUT[0]), int(spare.height() * _CUT[1]), *size)
    )
    image = reader.read()
    if image.isNull():
        raise AlbumtaleError(f"The thumbnail {path} is damaged.")
    return image, scaled.width() <= stored.width() * _STRETCH


def from_original(photo: Photo, size: Size) -> QImage:
    from PIL import ImageOps

    from engine.photo import load_photo

    scale = max(size[0] / photo.width, size[1] / photo.height)
    image = load_photo(photo.path, math.ceil(max(photo.width, photo.height) * scale))
    image = ImageOps.fit(image, size, centering=_CUT)
    result = QImage(*size, QImage.Format.Format_RGB32)
    pixels, stride = cast(memoryview, result.bits()), result.bytesPerLine()
    # In strips, because copying holds Python's lock, and the window's thread needs it too.
    for top in range(0, size[1], _STRIP):
        strip = image.crop((0, top, size[0], min(top + _STRIP, size[1]))).convert("RGBA")
        pixels[top * stride : (top + strip.height) * stride] = strip.tobytes("raw", "BGRA")
    return result
