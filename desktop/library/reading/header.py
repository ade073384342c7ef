"""Finding the size, the metadata blocks and the stored picture in each kind of file."""

import io
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path
from typing import BinaryIO

from PIL import Image, ImageFile, JpegImagePlugin, PngImagePlugin
from PIL.ExifTags import Base

from desktop.library.reading import content
from desktop.library.reading.exif import Exif
from desktop.library.reading.tiff import Directory
from engine.photo.loader import orientation_of
from engine.photo.opening import DAMAGE, holds_raw, open_picture
from engine.photo.raw import open_raw, raw_orientation, raw_size

_PHOTOSHOP_IPTC = 0x0404
_RAW_HEAD = 2**18


@dataclass(frozen=True, slots=True)
class Header:
    size: tuple[int, int]
    orientation: int
    content: str
    exif: Exif
    xmp: bytes = b""
    iptc: bytes = b""
    # A capture time that the format keeps outside EXIF.
    time: str = ""


def read_header(path: Path, file: BinaryIO) -> Header:
    """Its EXIF may go on reading from `file`, which is `path`, open."""
    if holds_raw(path):
        return _raw_header(path, file)
    with open_picture(path) as picture:
        if picture.format == "TIFF":
            exif = Exif.from_file(file)
            stored = content.hash_spans(file, content.tiff_spans([exif.main]), whole=True)
            # Pillow reports a TIFF's size upright already.
            return _tiff_header(picture.size, orientation_of(picture), stored, exif)
        stored = _hash_picture(picture, file)
        info, size, orientation = picture.info, picture.size, orientation_of(picture)
        return Header(
            size[::-1] if orientation > 4 else size,
            info.get("original_orientation") or orientation,
            stored,
            Exif.from_bytes(info.get("exif")),
            info.get("xmp") or b"",
            info.get("photoshop", {}).get(_PHOTOSHOP_IPTC, b""),
            info.get("Creation Time", ""),
        )


def _hash_picture(picture: ImageFile.ImageFile, file: BinaryIO) -> str:
    if isinstance(picture, JpegImagePlugin.JpegImageFile):
        assert picture.fp
        # Pillow stops reading where the compressed data starts.
        start = picture.fp.tell()
        seed = repr((picture.size, sorted(picture.quantization.items()))).encode()
        return content.hash_spans(file, [(start, file.seek(0, io.SEEK_END) - start)], seed=seed)
    if picture.format == "PNG":
        return _read_png(picture, file)
    if picture.format == "WEBP":
        return content.hash_spans(file, content.webp_spans(file))
    if picture.format in ("HEIF", "AVIF"):
        return content.hash_spans(file, content.heif_spans(file))
    # A GIF's comments and a BMP's header come before the first frame.
    start = picture.tile[0].offset
    seed = repr((picture.size, picture.palette and picture.palette.tobytes())).encode()
    spans = [(start, file.seek(0, io.SEEK_END) - start)]
    return content.hash_spans(file, spans, whole=True, seed=seed)


def _read_png(picture: Image.Image, file: BinaryIO) -> str:
    """Hash the chunks' own checksums, and add the metadata that follows the pixels to `info`.

    Pillow would decode the whole picture to get there.
    """
    file.seek(8)
    chunks, checksums = PngImagePlugin.PngStream(file), []
    with suppress(*DAMAGE):
        while (chunk := chunks.read())[0] != b"IEND":
            kind, start, size = chunk
            if kind in (b"eXIf", b"iTXt", b"tEXt", b"zTXt"):
                chunks.call(*chunk)
            elif kind in (b"IHDR", b"PLTE", b"tRNS", b"IDAT"):
                # The last chunk ends with a second checksum, of all the pixels.
                file.seek(start + size - 4)
                checksums.append((size, file.read(8)))
            file.seek(start + size + 4)
    picture.info = {"exif": None} | picture.info | chunks.im_info
    if profile := picture.info.get("Raw profile type exif"):  # ImageMagick's way.
        with suppress(ValueError):
            picture.info["exif"] = bytes.fromhex(profile.split("\n", 3)[-1])
    return content.digest(checksums)


def _tiff_header(
    size: tuple[int, int], orientation: int, stored: str, exif: Exif, time: str = ""
) -> Header:
    xmp, iptc = exif.main.data(Base.XMLPacket), exif.main.data(Base.IPTCNAA)
    return Header(size, orientation, stored, exif, xmp, iptc, time)


def _raw_header(path: Path, file: BinaryIO) -> Header:
    head = file.read(_RAW_HEAD)
    exif, time = _raw_exif(head, file), ""
    with open_raw(path) as raw:
        size, orientation = raw_size(raw), raw_orientation(raw)
        # A last resort, since rawpy decodes the sensor's data before it gives the time.
        if not exif.record().taken and (moment := raw.other.timestamp):
            if _is_crw(head):
                # Canon's CRW counts seconds on the camera's clock, which LibRaw takes for UTC.
                moment = moment.astimezone(UTC)
            time = f"{moment:%Y-%m-%d %H:%M:%S}"
    stored = content.hash_spans(file, _sensor_spans(head, file.seek(0, io.SEEK_END), exif))
    return _tiff_header(size, orientation, stored, exif, time)


def _sensor_spans(head: bytes, end: int, exif: Exif) -> list[content.Span]:
    """The sensor's data if a TIFF directory locates it, or else a stretch from within it."""
    stretch = min(end, 2**20)
    if _is_crw(head):  # The only format that ends with its metadata.
        return [(0, stretch)]
    if head[:2] in (b"II", b"MM"):
        strips = content.tiff_spans([exif.main, *exif.main.children(Base.SubIFDs)])
        if end // 4 < sum(size for _, size in strips) <= end:
            return strips
    return [(end - stretch, stretch)]


def _is_crw(head: bytes) -> bool:
    return head[6:14] == b"HEAPCCDR"


def _raw_exif(head: bytes, file: BinaryIO) -> Exif:
    if head[4:12] == b"ftypcrx ":  # Canon's CR3 has a box for each directory.
        boxes = (head.partition(name)[2] for name in (b"CMT1", b"CMT2", b"CMT4"))
        return Exif(*(Directory.first(io.BytesIO(box)) for box in boxes))
    if head.startswith(b"FUJIFILM"):  # RAF starts with a JPEG preview, which holds the EXIF.
        return Exif.from_bytes(head.partition(b"Exif\0\0")[2])
    return Exif.from_file(file)
