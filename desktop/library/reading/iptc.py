"""IPTC-IIM: the captions and keywords of Picasa and of newsroom software."""

import struct
from collections import defaultdict

from desktop.library.reading.dates import parse_stamp
from desktop.library.reading.record import Record, distinct, first_caption

_CHARSET, _UTF8 = (1, 90), b"\x1b%G"
_TITLE, _KEYWORD, _DAY, _TIME, _HEADLINE, _CAPTION = ((2, n) for n in (5, 25, 55, 60, 105, 120))
_DATASET = struct.Struct(">x2BH")


def read_iptc(data: bytes) -> Record:
    fields = defaultdict(list)
    at = 0
    while at + _DATASET.size <= len(data) and data[at] == 0x1C:
        record, number, size = _DATASET.unpack_from(data, at)
        at += _DATASET.size + size
        fields[record, number].append(data[at - size : at])
    encoding = "utf-8" if _UTF8 in fields[_CHARSET] else "cp1252"

    def texts(field: tuple[int, int]) -> list[str]:
        return [value.decode(encoding, errors="replace") for value in fields[field]]

    return Record(
        taken=parse_stamp(" ".join(texts(_DAY)[:1] + texts(_TIME)[:1])) if fields[_DAY] else None,
        caption=first_caption(texts(_CAPTION)),
        title=first_caption(texts(_HEADLINE) + texts(_TITLE)),
        keywords=distinct(texts(_KEYWORD)),
    )
