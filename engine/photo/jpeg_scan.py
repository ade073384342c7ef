"""How a baseline JPEG's pixels are coded, and its Huffman codes as look-up tables."""

import struct
from dataclasses import dataclass
from functools import lru_cache
from typing import IO

import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

_SEQUENTIAL_FRAMES, _HUFFMAN, _SCAN, _RESTARTS = (0xC0, 0xC1), 0xC4, 0xDA, 0xDD
# These three are also in block_means.wat.
_RUN_BITS, _BLOCK, _END_OF_BLOCK = 13, 64, 128


@dataclass(frozen=True)
class Component:
    across: int  # its blocks in one unit of the scan
    down: int
    quantiser: int  # of the mean
    dc_table: bytes
    ac_tables: bytes


@dataclass(frozen=True)
class Scan:
    components: list[Component]
    restart_interval: int


def read_scan(picture: JpegImageFile, file: IO[bytes]) -> Scan | None:
    """Leaves `file` at the coded data. None unless one sequential scan holds Y, Cb and Cr."""
    names = bytes(name for name, *_ in picture.layer)
    if names not in (b"\1\2\3", b"\0\1\2") or picture.info.get("adobe_transform") == 0:
        return None
    codes, restart_interval, sequential, marker = {}, 0, False, 0
    file.seek(2)
    while marker != _SCAN:
        lead, marker, size = struct.unpack(">BBH", file.read(4))
        if lead != 0xFF or marker == 0xFF or size < 2:
            return None
        body = file.read(size - 2)
        sequential |= marker in _SEQUENTIAL_FRAMES
        if marker == _RESTARTS:
            restart_interval = int.from_bytes(body)
        at = 0
        while marker == _HUFFMAN and at < len(body):
            end = at + 17 + sum(body[at + 1 : at + 17])
            codes[body[at]], at = body[at + 1 : end], end
    if not sequential or body[0] != 3 or body[1:7:2] != names:
        return None
    components = [
        Component(
            across,
            down,
            picture.quantization[quantisers][0],
            _dc_table(codes[chosen >> 4]),
            _ac_tables(codes[16 + chosen % 16]),
        )
        for (_, across, down, quantisers), chosen in zip(picture.layer, body[2:7:2], strict=True)
    ]
    return Scan(components, restart_interval)


def _codes(definition: bytes) -> tuple[np.ndarray, np.ndarray]:
    """Each code's length and symbol, in the order of the codes."""
    numbers = np.frombuffer(definition, np.uint8).astype(np.int32)
    lengths = np.repeat(np.arange(1, 17), numbers[:16])
    if (1 << (16 - lengths)).sum() >= 2**16:
        raise ValueError("more codes than there is room for")
    return lengths, numbers[16:]


def _by_next_bits(lengths: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """For any 16 bits, the entry of the code that they begin with, or 0."""
    table = np.zeros(2**16, "<u2")
    used = np.repeat(entries.astype("<u2"), 1 << (16 - lengths))
    table[: len(used)] = used
    return table


@lru_cache(maxsize=8)
def _dc_table(definition: bytes) -> bytes:
    lengths, sizes = _codes(definition)
    if sizes.max() > 15:
        raise ValueError("a difference of too many bits")
    return _by_next_bits(lengths, lengths + sizes + (sizes << 8)).tobytes()


@lru_cache(maxsize=8)
def _ac_tables(definition: bytes) -> bytes:
    """How many bits and coefficients to pass: for as many codes as show at once, then for one."""
    lengths, symbols = _codes(definition)
    zeros, sizes = np.divmod(symbols, 16)
    passed = np.where((sizes == 0) & (zeros < 15), _END_OF_BLOCK, zeros + 1)
    single, length_of = (
        _by_next_bits(lengths, entries) for entries in (lengths + sizes + (passed << 8), lengths)
    )
    runs = np.zeros(2**_RUN_BITS, np.int32)
    growing = np.arange(len(runs))
    while len(growing):
        so_far = runs[growing]
        ahead = (growing << (16 - _RUN_BITS + (so_far & 255))) & 0xFFFF
        length, longer = length_of[ahead], so_far + single[ahead]
        fits = (length > 0) & ((so_far & 255) + length <= _RUN_BITS) & (longer >> 8 & _BLOCK == 0)
        runs[growing[fits]] = longer[fits]
        growing = growing[fits & (longer >> 8 < _END_OF_BLOCK)]
    # Passing a whole block's worth sends the reader to the table of single codes.
    runs[runs == 0] = _BLOCK << 8
    return runs.astype("<u2").tobytes() + single.tobytes()
