"""Camera RAW files, through LibRaw."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from PIL import Image

from engine.photo.opening import DAMAGE, MAX_PIXELS, UnreadablePhoto

# LibRaw's `flip` as an EXIF orientation.
_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)
# A preview this large is worth more than a slow development without the camera's own look.
_GOOD_PREVIEW = 1024


@contextmanager
def open_raw(path: Path) -> Iterator[Any]:
    """Yield a `rawpy.RawPy` that has read the header and not the sensor data."""
    import rawpy  # Slow to import, and most libraries hold no RAW file.

    with path.open("rb") as file, rawpy.RawPy() as raw:
        try:
            try:
                raw.open_file(str(path))
            except UnicodeEncodeError:  # rawpy takes only names that are valid UTF-8.
                raw.open_buffer(file)
            if raw.sizes.width * raw.sizes.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield raw
        except rawpy.LibRawError as error:
            raise UnreadablePhoto(path, "a damaged or unknown kind of RAW file") from error


def raw_orientation(raw: Any) -> int:
    return _ORIENTATIONS[raw.sizes.flip & 7]


def raw_size(raw: Any) -> tuple[int, int]:
    """The upright size of the developed picture."""
    sizes = raw.sizes
    width, height = sizes.crop_width or sizes.width, sizes.crop_height or sizes.height
    if sizes.pixel_aspect >= 1:
        width = round(width * sizes.pixel_aspect)
    else:
        height = round(height / sizes.pixel_aspect)
    return (height, width) if sizes.flip & 4 else (width, height)


def raw_picture(path: Path, longest: int | None) -> tuple[Image.Image, int]:
    """The camera's preview, or the developed sensor data if that is too small; and its turn."""
    import rawpy

    with open_raw(path) as raw:
        orientation = raw_orientation(raw)
        full = max(raw_size(raw))
        wanted = min(longest or full, full)
        preview = None
        with suppress(rawpy.LibRawError, *DAMAGE):
            thumb = raw.extract_thumb()
            if thumb.format == rawpy.ThumbFormat.JPEG:
                preview = Image.open(io.BytesIO(thumb.data), formats=["JPEG"])
            else:
                preview = Image.fromarray(thumb.data)  # type: ignore[assignment]
        if preview and max(preview.size) >= min(wanted, _GOOD_PREVIEW):
            return _unless_turned(preview, orientation, raw_size(raw))
    try:
        with open_raw(path) as raw:
            pixels = raw.postprocess(use_camera_wb=True, half_size=full >= 2 * wanted)
    except UnreadablePhoto:
        if preview is None:
            raise
        return preview, orientation
    return Image.fromarray(pixels), 1


def _unless_turned(
    preview: Image.Image, orientation: int, upright: tuple[int, int]
) -> tuple[Image.Image, int]:
    """Some phones store a preview that is upright already, unlike the sensor data."""
    if orientation > 4 and (preview.width - preview.height) * (upright[0] - upright[1]) > 0:
        return preview, 1
    return preview, orientation
