"""The table of items in a HEIC or AVIF file (ISO 14496-12 and 23008-12)."""

import io
import struct
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import IO

# The start and the length of a run of bytes in a file.
Span = tuple[int, int]
# A box's kind and its content.
Box = tuple[bytes, bytes]


class HeifItems:
    """Each part is read when it is asked for, and raises one of `DAMAGE` if it makes no sense."""

    def __init__(self, file: IO[bytes]) -> None:
        at, size = next((span for kind, span in _spans(file, 0) if kind == b"meta"), (0, 0))
        file.seek(at)
        self._parts = dict(_boxes(file.read(min(size, 2**24)), 4))

    @property
    def primary(self) -> int:
        return int.from_bytes(self._parts[b"pitm"][4:])

    @cached_property
    def kinds(self) -> dict[int, bytes]:
        table = self._parts.get(b"iinf", b"\0")
        entries = (entry for _, entry in _boxes(table, 8 if table[0] else 6))
        return dict(struct.unpack_from(">4xI2x4s" if e[0] > 2 else ">4xH2x4s", e) for e in entries)

    def sources(self, item: int) -> list[int]:
        """The items that this one is made of, such as a grid's tiles, in order."""
        table = self._parts[b"iref"]
        width = 4 if table[0] else 2
        for kind, content in _boxes(table, 4):
            number = _numbers(content)
            if kind == b"dimg" and number(width) == item:
                return [number(width) for _ in range(number(2))]
        return []

    @cached_property
    def properties(self) -> dict[int, list[Box]]:
        """Each item's, in the order in which they apply."""
        parts = dict(_boxes(self._parts[b"iprp"], 0))
        known, number = list(_boxes(parts[b"ipco"], 0)), _numbers(parts[b"ipma"])
        version, flags = number(1), number(3)
        width, mask = (2, 0x7FFF) if flags & 1 else (1, 0x7F)
        found = {}
        for _ in range(number(4)):
            item = number(4 if version else 2)
            places = [number(width) & mask for _ in range(number(1))]
            found[item] = [known[place - 1] for place in places if place]
        return found

    def locations(self) -> Iterator[tuple[int, Span]]:
        """The `iloc` box, which itself says how wide its numbers are."""
        if b"iloc" not in self._parts:
            return
        number = _numbers(self._parts[b"iloc"])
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


def _numbers(content: bytes) -> Callable[[int], int]:
    """A function that reads the next number, given its width in bytes."""
    stream = io.BytesIO(content)

    def number(width: int) -> int:
        if len(data := stream.read(width)) < width:
            raise EOFError
        return int.from_bytes(data)

    return number


def _boxes(content: bytes, start: int) -> Iterator[Box]:
    for kind, (at, size) in _spans(io.BytesIO(content), start):
        yield kind, content[at : at + size]


def _spans(file: IO[bytes], at: int) -> Iterator[tuple[bytes, Span]]:
    while file.seek(at) >= 0 and len(head := file.read(8)) == 8:
        size, kind = struct.unpack(">I4s", head)
        header = 8
        if size == 1:
            size, header = int.from_bytes(file.read(8)), 16
        if size < header:
            return
        yield kind, (at + header, size - header)
        at += size
