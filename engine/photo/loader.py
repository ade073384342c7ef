"""Decoding a photo at the size that is needed."""

import io
import threading
from contextlib import nullcontext, suppress
from pathlib import Path

from PIL import ExifTags, Image, JpegImagePlugin

from engine.photo.colour import to_plain, to_srgb
from engine.photo.opening import DAMAGE, UnreadablePhoto, explaining, holds_raw, open_picture
from engine.photo.raw import raw_picture

Size = tuple[int, int]

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# JPEG decodes fastest at an eighth, which for 12 MP is about 500 px. Repeating one row in sixty
# to reach 512 does not show in a small picture, so its reduced decode may fall this far short.
_SMALL, _NEARLY = 512, 0.96
# Few reads mean few waits for the interpreter lock, and one of this size stays in the CPU cache.
_READ_SIZE = 2**18
# Threads take turns with pictures of more pixels than this, to bound memory.
_HUGE = 40_000_000
_one_huge_at_a_time = threading.Lock()


def load_photo(path: Path, longest: int | None = None) -> Image.Image:
    """The photo upright and in sRGB, reduced so that no side exceeds `longest`.

    The result carries no metadata, so nothing can turn it again or leak its position.
    Raises `UnreadablePhoto`. Safe to call from several threads.
    """
    with explaining(path):
        if holds_raw(path):
            picture, orientation = raw_picture(path, longest)
            photo = _decode(picture, longest)
        else:
            with open_picture(path) as picture:
                photo = _decode_file(path, picture, longest)
                # Asked after decoding: by then TIFF and HEIC have turned themselves, and say so.
                orientation = orientation_of(picture)
        if orientation in _TURNS:
            photo = photo.transpose(_TURNS[orientation])
    photo.info = {}
    return photo


def _decode_file(path: Path, picture: Image.Image, longest: int | None) -> Image.Image:
    if not isinstance(picture, JpegImagePlugin.JpegImageFile):
        return _decode(picture, longest)
    picture.decodermaxblock = _READ_SIZE
    try:
        return _decode(picture, longest)
    except OSError as error:
        if "truncated" not in str(error):
            raise
    # Given its missing end marker, the decoder fills the rest with grey, as other viewers do.
    mended = Image.open(io.BytesIO(path.read_bytes() + b"\xff\xd9"), formats=["JPEG"])
    photo = _decode(mended, longest)
    lower_half = photo.crop((0, photo.height // 2, photo.width, photo.height))
    if len(lower_half.getcolors(2) or ()) == 1:
        raise UnreadablePhoto(path, "more than half of the picture is missing")
    return photo


def _decode(picture: Image.Image, longest: int | None) -> Image.Image:
    whole = size = picture.size
    box = None
    if longest and max(size) > longest:
        size = _scaled(size, longest / max(size))
        if reduced := picture.draft(None, _scaled(size, _NEARLY if longest <= _SMALL else 1)):
            box = reduced[1]
    with _one_huge_at_a_time if picture.width * picture.height > _HUGE else nullcontext():
        if (pixels := _shortcut(picture, whole, size)) is None:
            picture.load()
            pixels = to_plain(picture)
        stretched = max(pixels.size) < max(size)
        method = Image.Resampling.NEAREST if stretched else Image.Resampling.BICUBIC
        # Resizing also copies, which frees the result from the open file.
        photo = pixels.resize(size, method, box, reducing_gap=2)
    return to_srgb(photo, picture)


def _shortcut(picture: Image.Image, whole: Size, wanted: Size) -> Image.Image | None:
    """A faster way to a much smaller picture, for the HEIC files that phones write."""
    path = getattr(picture, "filename", None)
    if (
        path
        and picture.format == "HEIF"
        and picture.size == whole
        and max(whole) >= 3 * max(wanted)
    ):
        from engine.photo.heic_tiles import reduced_heic

        with open(path, "rb") as file:
            return reduced_heic(picture, file, wanted)
    return None


def _scaled(size: Size, factor: float) -> Size:
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


def orientation_of(picture: Image.Image) -> int:
    """The EXIF turn, from 1 to 8, that an open picture still needs."""
    with suppress(*DAMAGE):
        if (orientation := picture.getexif().get(ExifTags.Base.Orientation)) in _TURNS:
            return int(orientation)
    return 1
