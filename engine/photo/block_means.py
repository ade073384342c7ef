"""A JPEG at an eighth of its size, which is the mean of each 8 x 8 block.

libjpeg decodes all 64 coefficients of a block one by one, even to keep only the first.
block_means.wat passes over the others several at a time. It is WebAssembly, so it needs no
compiler, and no file can make it reach outside its own memory.
"""

import os
import threading
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import IO, Any

import numpy as np
import wasmtime
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from engine.photo.colour import from_luma_and_chroma
from engine.photo.jpeg_scan import Scan, read_scan
from engine.photo.opening import DAMAGE

# A thread keeps twice its largest file in memory, so larger ones are left to libjpeg.
_LARGEST_FILE = 2**25
_PLAN, _AFTER_PLAN, _PAGE = 16, 1024, 2**16
# A damaged block can read about 250 bytes past the end of the data before it is noticed.
_MARGIN = 1024
_SAMPLINGS = [[luma, (1, 1), (1, 1)] for luma in ((1, 1), (2, 1), (1, 2), (2, 2))]
_threads = threading.local()


def block_means(
    picture: JpegImageFile, file: IO[bytes], size: tuple[int, int]
) -> Image.Image | None:
    """In RGB, a pixel for each block begun of the whole `size`. None if unusual or damaged."""
    with suppress(*DAMAGE, wasmtime.WasmtimeError):
        scan = read_scan(picture, file)
        if scan and [(part.across, part.down) for part in scan.components] in _SAMPLINGS:
            if not hasattr(_threads, "reader"):
                _threads.reader = _Reader()
            if planes := _threads.reader.planes(scan, file, size):
                return _in_colour(planes, size)
    return None


def _in_colour(planes: list[Image.Image], size: tuple[int, int]) -> Image.Image:
    luma, *chroma = planes
    chroma = [plane.resize(luma.size, Image.Resampling.BICUBIC) for plane in chroma]
    photo = from_luma_and_chroma([luma, *chroma])
    return photo.crop((0, 0, -(-size[0] // 8), -(-size[1] // 8)))


@cache
def _compiled() -> tuple[wasmtime.Engine, wasmtime.Module]:
    engine = wasmtime.Engine()
    return engine, wasmtime.Module(engine, (files(__package__) / "block_means.wat").read_bytes())


class _Reader:
    """One thread's instance. Its memory holds the plan, tables, planes, data and a clean copy."""

    def __init__(self) -> None:
        engine, module = _compiled()
        self._store = wasmtime.Store(engine)
        self._exports: Any = wasmtime.Instance(self._store, module, []).exports(self._store)

    def planes(self, scan: Scan, file: Any, size: tuple[int, int]) -> list[Image.Image] | None:
        length = os.fstat(file.fileno()).st_size - file.tell()
        if not 0 < length <= _LARGEST_FILE:
            return None
        luma = scan.components[0]
        columns, rows = -(-size[0] // (8 * luma.across)), -(-size[1] // (8 * luma.down))
        tables, free = {}, _AFTER_PLAN
        for table in {t for part in scan.components for t in (part.dc_table, part.ac_tables)}:
            tables[table], free = free, free + len(table)
        plan, planes = [], []
        for number, part in enumerate(scan.components):
            width, height = columns * part.across, rows * part.down
            coding = tables[part.dc_table], tables[part.ac_tables], part.quantiser, 4 * number
            plan += [
                (*coding, free + y * width + x, part.across, part.down * width)
                for y, x in np.ndindex(part.down, part.across)
            ]
            planes.append((free, width, height))
            free += width * height
        top = free + 2 * length + _MARGIN
        memory, steps = self._memory(top + _MARGIN), np.array(plan, "<i4").tobytes()
        for content, at in (*tables.items(), (steps, _PLAN)):
            memory[at : at + len(content)] = content
        end = free + file.readinto(memory[free : free + length])
        clean = self._exports["unstuff"](self._store, free, end, top)
        layout = _PLAN + len(steps), columns, rows, scan.restart_interval
        if not self._exports["decode"](self._store, top, clean, *layout):
            return None
        return [Image.frombytes("L", (w, h), memory[at : at + w * h]) for at, w, h in planes]

    def _memory(self, size: int) -> memoryview:
        memory = self._exports["memory"]
        if (lacking := size - memory.data_len(self._store)) > 0:
            memory.grow(self._store, lacking // _PAGE + 1)
        return memoryview(memory.get_buffer_ptr(self._store)).cast("B")
