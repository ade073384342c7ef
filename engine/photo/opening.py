"""Opening a photo file as far as its header, and saying why when that fails."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pillow_heif
from PIL import (
    AvifImagePlugin,
    BmpImagePlugin,
    GifImagePlugin,
    Image,
    ImageFile,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    UnidentifiedImageError,
    WebPImagePlugin,
)

from engine.errors import AlbumtaleError

PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif", ".jpe", ".jpeg", ".jpg", ".mpo"}
    | {".png", ".tif", ".tiff", ".webp"}
)
RAW_SUFFIXES = frozenset(
    {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".iiq", ".kdc", ".mef"}
    | {".mos", ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf", ".rw2", ".rwl", ".sr2", ".srf"}
    | {".srw"}
)
MAX_PIXELS = 300_000_000


def _is_jpeg(head: bytes) -> bool:
    return head[:2] == b"\xff\xd8"


pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
# Only a JPEG's first picture is ever wanted, so this opener spares Pillow's search for more.
Image.register_open("FIRST-JPEG", JpegImagePlugin.JpegImageFile, _is_jpeg)
# Content decides among these, whatever the suffix. Pillow's other formats stay out: EPS, for
# one, would start Ghostscript.
_FORMATS = [
    "FIRST-JPEG",
    PngImagePlugin.PngImageFile.format,
    AvifImagePlugin.AvifImageFile.format,
    pillow_heif.HeifImageFile.format,
    WebPImagePlugin.WebPImageFile.format,
    TiffImagePlugin.TiffImageFile.format,
    GifImagePlugin.GifImageFile.format,
    BmpImagePlugin.BmpImageFile.format,
]
# Pillow warns at this figure and refuses at twice it.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
# A photo's XMP can outgrow Pillow's default of 1 MB, which would make the whole PNG unreadable.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
# Flawed tags in a readable photo are nothing that its owner can act on.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.\w+ImagePlugin")

# What decoders raise, between them, on bytes that make no sense.
DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    RuntimeError,
    EOFError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    struct.error,
)


class UnreadablePhoto(AlbumtaleError):
    """`reason` is the message without the path. `passing` means that another try may work."""

    def __init__(self, path: Path, reason: str, passing: bool = False) -> None:
        super().__init__(path, reason, passing)
        self.path, self.reason, self.passing = path, reason, passing

    def __str__(self) -> str:
        return f"Cannot read {self.path}: {self.reason}."


def is_raw(path: Path) -> bool:
    return path.suffix.lower() in RAW_SUFFIXES


def holds_raw(path: Path) -> bool:
    """Some apps and downloads keep a RAW file's name for the JPEG that they make of it."""
    if not is_raw(path):
        return False
    with path.open("rb") as file:
        return not _is_jpeg(file.read(2))


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with reading `path` into an `UnreadablePhoto`."""
    try:
        yield
    except Image.DecompressionBombError:
        raise UnreadablePhoto(path, f"larger than {MAX_PIXELS // 10**6} megapixels") from None
    except MemoryError:
        raise UnreadablePhoto(path, "not enough memory to decode it", passing=True) from None
    except UnidentifiedImageError:
        raise UnreadablePhoto(path, "not a picture, or damaged") from None
    except DAMAGE as error:
        if isinstance(error, OSError) and error.strerror:
            raise UnreadablePhoto(path, error.strerror.lower(), passing=True) from error
        raise UnreadablePhoto(path, "damaged or incomplete") from error


def open_picture(path: Path) -> ImageFile.ImageFile:
    """Read the header of anything but a RAW file. Call it inside `explaining`."""
    return Image.open(path, formats=_FORMATS)
