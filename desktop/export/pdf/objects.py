"""The PDF file's numbered objects (ISO 32000-1, section 7), written as soon as each is made."""

import zlib
from array import array
from typing import BinaryIO


def text_string(text: str) -> str:
    return f"<FEFF{text.encode('utf-16-be').hex()}>"


def references(numbers: list[int]) -> str:
    return f"[{' '.join(f'{number} 0 R' for number in numbers)}]"


class Objects:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets = array("Q")
        file.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")

    def reserve(self) -> int:
        """A number to refer to now, for an object that is added later."""
        self._offsets.append(0)
        return len(self._offsets)

    def add(self, entries: str, number: int = 0) -> int:
        return self._write(number, f"<<{entries}>>".encode())

    def add_stream(self, data: bytes, entries: str = "", *, jpeg: bool = False) -> int:
        data, encoding = (data, "DCT") if jpeg else (zlib.compress(data), "Flate")
        head = f"<<{entries} /Filter /{encoding}Decode /Length {len(data)}>>\nstream\n"
        return self._write(0, head.encode(), data, b"\nendstream")

    def add_image(
        self, data: bytes, size: tuple[int, int], colours: str, *, mask: int = 0, jpeg: bool = False
    ) -> int:
        entries = (
            f"/Type /XObject /Subtype /Image /Width {size[0]} /Height {size[1]} "
            f"/ColorSpace {colours} /BitsPerComponent 8 /Interpolate true"
        )
        return self.add_stream(data, entries + (f" /SMask {mask} 0 R" if mask else ""), jpeg=jpeg)

    def finish(self, catalogue: int, information: int) -> None:
        file, size, start = self._file, len(self._offsets) + 1, self._file.tell()
        file.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        file.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets)
        trailer = f"/Size {size} /Root {catalogue} 0 R /Info {information} 0 R"
        file.write(f"trailer\n<<{trailer}>>\nstartxref\n{start}\n%%EOF\n".encode())

    def _write(self, number: int, *parts: bytes) -> int:
        number = number or self.reserve()
        # The table of objects has ten digits for where each one starts.
        if (offset := self._file.tell()) >= 10**10:
            raise OSError("a PDF holds up to 10 GB, so export a year at a time")
        self._offsets[number - 1] = offset
        self._file.writelines((b"%d 0 obj\n" % number, *parts, b"\nendobj\n"))
        return number
