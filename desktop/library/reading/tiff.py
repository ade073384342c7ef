"""TIFF directories, which hold EXIF and give most RAW formats their structure.

Pillow's reader decodes every tag of a directory and refuses the RAW variants of the header.
This one decodes only the tags that are asked for.
"""

import struct
from typing import BinaryIO

# For each TIFF type: the struct code of one part, and the bytes in one value.
_TYPES = {
    **dict.fromkeys((1, 2, 6, 7), ("B", 1)),
    **{3: ("H", 2), 4: ("I", 4), 5: ("I", 8), 8: ("h", 2), 9: ("i", 4), 10: ("i", 8)},
    **{11: ("f", 4), 12: ("d", 8), 13: ("I", 4)},
}
_LARGEST_VALUE = 16 * 2**20


class Directory:
    """One directory of tags. Whatever is missing or damaged reads as empty."""

    def __init__(self, file: BinaryIO, order: str, offset: int) -> None:
        self._file, self.order = file, order
        self._entries: dict[int, tuple[int, int, int, bytes]] = {}
        if offset > 0:
            file.seek(offset)
            count = int.from_bytes(file.read(2), "little" if order == "<" else "big")
            table = file.read(12 * count)
            rows = struct.iter_unpack(order + "HHI4s", table[: len(table) // 12 * 12])
            self._entries = {row[0]: row for row in rows}

    @classmethod
    def first(cls, file: BinaryIO) -> "Directory":
        file.seek(0)
        head = file.read(8)
        order = "<" if head.startswith(b"II") else ">"
        is_tiff = len(head) == 8 and head[:2] in (b"II", b"MM")
        return cls(file, order, struct.unpack(order + "4xI", head)[0] if is_tiff else 0)

    def __contains__(self, tag: int) -> bool:
        return tag in self._entries

    def data(self, tag: int) -> bytes:
        _, kind, count, value = self._entries.get(tag, (0, 0, 0, b""))
        if kind not in _TYPES or (size := count * _TYPES[kind][1]) > _LARGEST_VALUE:
            return b""
        if size <= 4:
            return value[:size]
        self._file.seek(struct.unpack(self.order + "I", value)[0])
        data = self._file.read(size)
        return data if len(data) == size else b""

    def text(self, tag: int) -> str:
        return self.data(tag).partition(b"\0")[0].decode(errors="replace").strip()

    def numbers(self, tag: int) -> tuple[float, ...]:
        if not (data := self.data(tag)):
            return ()
        code, size = _TYPES[self._entries[tag][1]]
        part = struct.calcsize(code)
        values = struct.unpack(f"{self.order}{len(data) // part}{code}", data)
        if part == size:
            return values
        # Cameras write 0/0 for a part that they leave out, such as a position's seconds.
        pairs = zip(values[::2], values[1::2], strict=True)
        return tuple(above / below if below else 0.0 for above, below in pairs)

    def offsets(self, tag: int) -> list[int]:
        return [number for number in self.numbers(tag) if isinstance(number, int) and number >= 0]

    def children(self, tag: int) -> list["Directory"]:
        return [Directory(self._file, self.order, offset) for offset in self.offsets(tag)[:8]]

    def child(self, tag: int) -> "Directory":
        return Directory(self._file, self.order, next(iter(self.offsets(tag)), 0))
