"""From a file to an image that covers a given size. Never called on the window's thread."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

from desktop.library.records import Photo

if TYPE_CHECKING:
    from PIL.Image import Image

Size = tuple[int, int]
_STRETCH = 1.1  # how far a thumbnail can be enlarged before it looks soft


def from_thumbnail(path: Path, size: Size) -> tuple[QImage, bool]:
    """The image, and whether it is sharp at this size."""
    from engine.photo import load_photo

    image = load_photo(path)
    return _cover(image, size), max(size[0] / image.width, size[1] / image.height) <= _STRETCH


def from_original(photo: Photo, size: Size) -> QImage:
    from engine.photo import load_photo

    scale = max(size[0] / photo.width, size[1] / photo.height)
    return _cover(load_photo(photo.path, math.ceil(max(photo.width, photo.height) * scale)), size)


def _cover(image: "Image", size: Size) -> QImage:
    from PIL import ImageOps

    # What must be cut comes more from the bottom than the top, where the faces are.
    pixels = ImageOps.fit(image, size, centering=(0.5, 0.38)).tobytes()
    borrowed = QImage(pixels, *size, 3 * size[0], QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)
