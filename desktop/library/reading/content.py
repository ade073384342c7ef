"""Hashing the stored picture and not its metadata, reading as little as is safe.

In compressed data any change to the picture shifts all that follows and alters the length, so
the length and a few samples tell two pictures apart. Uncompressed pixels have no such property
and are read whole, except a sensor's, whose noise makes every sample unique.
"""

import hashlib
import io
import struct
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from PIL.ExifTags import Base

from desktop.library.reading.tiff import Directory

# The start and the length of a run of bytes in a file.
Span = tuple[int, int]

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
    meta = next((span for kind, span in _boxes(file, 0) if kind == b"meta"), None)
    if meta is None:
        return []
    file.seek(meta[0])
    table = io.BytesIO(file.read(min(meta[1], 2**24)))
    boxes = dict(_boxes(table, 4))
    if b"iinf" not in boxes or b"iloc" not in boxes:
        return []
    coded = _coded_items(table, *boxes[b"iinf"])
    table.seek(boxes[b"iloc"][0])
    return [span for item, span in _item_locations(table) if item in coded]


def _boxes(file: BinaryIO, at: int) -> Iterator[tuple[bytes, Span]]:
    while file.seek(at) >= 0 and len(head := file.read(8)) == 8:
        size, kind = struct.unpack(">I4s", head)
        header = 8
        if size == 1:
            size, header = int.from_bytes(file.read(8)), 16
        if size < header:
            return
        yield kind, (at + header, size - header)
        at += size


def _coded_items(table: BinaryIO, start: int, size: int) -> set[int]:
    table.seek(start)
    entries = io.BytesIO(table.read(size))
    items = set()
    for _, (at, _) in _boxes(entries, 8 if entries.read(1)[0] else 6):
        entries.seek(at)
        layout = ">4xI2x4s" if entries.read(1)[0] > 2 else ">4xH2x4s"
        item, kind = struct.unpack_from(layout, entries.getbuffer(), at)
        if kind in (b"hvc1", b"av01"):
            items.add(item)
    return items


def _item_locations(table: BinaryIO) -> Iterator[tuple[int, Span]]:
    """The `iloc` box of ISO 14496-12, in which the box itself says how wide its numbers are."""

    def number(width: int) -> int:
        if len(data := table.read(width)) < width:
            raise EOFError
        return int.from_bytes(data)

    version = number(4) >> 24
    offset_width, length_width = divmod(number(1), 16)
    base_width, index_width = divmod(number(1), 16)
    item_width = 4 if version == 2 else 2
    for _ in range(number(item_width) if length_width else 0):
        item = number(item_width)
        in_file = not (version and number(2) & 15)
        number(2)  # The data reference.
        base = number(base_width)
        for _ in range(number(2)):
            number(index_width if version else 0)
            span = base + number(offset_width), number(length_width)
            if in_file:
                yield item, span
