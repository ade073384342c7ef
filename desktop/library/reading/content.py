"""Hashing the stored picture and not its metadata, reading as little as is safe.

In compressed data any change to the picture shifts all that follows and alters the length, so
the length and a few samples tell two pictures apart. Uncompressed pixels have no such property
and are read whole, except a sensor's, whose noise makes every sample unique.
"""

import hashlib
import io
import struct
from collections.abc import Iterable
from typing import BinaryIO

from PIL.ExifTags import Base

from desktop.library.reading.tiff import Directory
from engine.photo.heif_items import HeifItems, Span

_SAMPLE = 4096
_MOST_SAMPLED_SPANS = 4


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def hash_spans(file: BinaryIO, spans: list[Span], *, whole: bool = False, seed: bytes = b"") -> str:
    """`seed` is whatever else decides the pixels, such as a palette."""
    end = file.seek(0, io.SEEK_END)
    # Spans that a damaged file places outside itself, or many times over, are not to be trusted.
    if not 0 < sum(size for _, size in spans) <= end or any(at >= end for at, _ in spans):
        spans = [(0, end)]
    hashed = hashlib.sha256(seed + repr([size for _, size in spans]).encode())
    if whole:
        pieces = (piece for span in spans for piece in _blocks(*span))
    else:
        chosen = [*spans[: -1 : max(1, len(spans) // _MOST_SAMPLED_SPANS)], spans[-1]]
        pieces = (piece for span in chosen for piece in _samples(*span))
    for start, size in pieces:
        file.seek(start)
        hashed.update(file.read(size))
    return hashed.hexdigest()[:32]


def _blocks(start: int, size: int) -> list[Span]:
    return [(start + at, min(2**20, size - at)) for at in range(0, size, 2**20)]


def _samples(start: int, size: int) -> list[Span]:
    if size <= 8 * _SAMPLE:
        return [(start, size)]
    return [(start + at, _SAMPLE) for at in (0, size // 2, size - _SAMPLE)]


def tiff_spans(directories: Iterable[Directory]) -> list[Span]:
    """The strips or tiles of the largest picture among these directories."""
    pictures = [
        list(zip(directory.offsets(starts), directory.offsets(sizes), strict=False))
        for directory in directories
        for starts, sizes in (
            (Base.StripOffsets, Base.StripByteCounts),
            (Base.TileOffsets, Base.TileByteCounts),
        )
    ]
    return max(pictures, key=lambda spans: sum(size for _, size in spans))


def webp_spans(file: BinaryIO) -> list[Span]:
    spans, at = [], 12
    while file.seek(at) and len(head := file.read(8)) == 8 and head[0]:
        kind, size = struct.unpack("<4sI", head)
        if kind in (b"VP8 ", b"VP8L", b"ALPH", b"ANMF"):
            spans.append((at + 8, size))
        at += 8 + size + size % 2
    return spans


def heif_spans(file: BinaryIO) -> list[Span]:
    """The coded tiles of a HEIC or AVIF file, whose data box also holds its EXIF and XMP."""
    items = HeifItems(file)
    return [span for item, span in items.locations() if items.kinds.get(item) in (b"hvc1", b"av01")]
