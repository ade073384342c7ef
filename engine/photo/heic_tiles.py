"""A HEIC photo at a fraction of its size, a tile at a time.

FFmpeg's HEVC decoder is much faster than libheif's, and reducing each tile's planes at once spares
ever holding, or converting, the whole picture. Whatever is unusual is left to libheif.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import av
from av.video.reformatter import ColorRange
from PIL import Image

from engine.photo.colour import LUMA_SHARES, from_luma_and_chroma
from engine.photo.heif_items import Box, HeifItems
from engine.photo.opening import DAMAGE

Size = tuple[int, int]

_MIRRORS = (Image.Transpose.FLIP_TOP_BOTTOM, Image.Transpose.FLIP_LEFT_RIGHT)
_TURNS = (None, Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_270)
_RESHAPING = {b"clap", b"irot", b"imir", b"iscl"}
_UNSPECIFIED, _BT_601 = 2, 6
_LARGEST_TILE = 2**26  # bytes
# The loop filters smooth single pixels at the edges of blocks, and reducing averages those away.
_OPTIONS = {"skip_loop_filter": "all", "err_detect": "explode"}


class _Unusual(Exception):
    pass


def reduced_heic(picture: Image.Image, file: IO[bytes], size: Size) -> Image.Image | None:
    """Upright and in RGB, at `size`. None unless it is a sound grid of 8-bit 4:2:0 tiles."""
    if picture.mode == "RGB" and picture.info["bit_depth"] == 8:
        with suppress(_Unusual, av.FFmpegError, *DAMAGE):
            return _reduced(HeifItems(file), file, picture.size, size)
    return None


def _reduced(items: HeifItems, file: IO[bytes], upright: Size, size: Size) -> Image.Image:
    _expect(items.kinds[items.primary] == b"grid")
    tiles, properties = items.sources(items.primary), items.properties[items.primary]
    of_tiles = items.properties[tiles[0]]
    _expect(all(items.kinds[t] == b"hvc1" and items.properties[t] == of_tiles for t in tiles))
    _expect(_RESHAPING.isdisjoint(dict(of_tiles)))
    _expect(_RESHAPING.intersection(dict(properties)) <= {b"irot", b"imir"})
    (width, height), tile = _size(properties), _size(of_tiles)
    if sum(content[0] for kind, content in properties if kind == b"irot") % 2:
        upright, size = upright[::-1], size[::-1]
    columns, rows = -(-width // tile[0]), -(-height // tile[1])
    # The largest power of two that leaves half as many pixels again for the last, smooth step.
    factor = 2 ** (int(max(upright) / max(size) / 1.5).bit_length() - 1)
    _expect(upright == (width, height) and columns * rows == len(tiles))
    _expect(tile[0] % factor == tile[1] % factor == 0)

    factors = factor, factor // 2, factor // 2  # Colour is stored at half the size.
    step = tile[0] // factor, tile[1] // factor
    planes = [Image.new("L", (columns * step[0], rows * step[1])) for _ in range(3)]
    for number, frame in enumerate(_frames(items, file, tiles, tile)):
        row, column = divmod(number, columns)
        for plane, part, by in zip(planes, frame.planes, factors, strict=True):
            plane.paste(_as_picture(part).reduce(by), (column * step[0], row * step[1]))
    # Cropping first keeps the tiles' padding out of the filter's reach.
    begun = 0, 0, -(-width // factor), -(-height // factor)
    box = 0, 0, width / factor, height / factor
    planes = [plane.crop(begun).resize(size, Image.Resampling.BICUBIC, box) for plane in planes]
    photo = from_luma_and_chroma(planes, *_coding(frame, properties + of_tiles))
    for kind, content in properties:
        if kind == b"imir":
            photo = photo.transpose(_MIRRORS[content[0] & 1])
        elif kind == b"irot" and (turn := _TURNS[content[0] & 3]):
            photo = photo.transpose(turn)
    return photo


def _frames(
    items: HeifItems, file: IO[bytes], tiles: list[int], size: Size
) -> Iterator[av.VideoFrame]:
    spans = defaultdict(list)
    for item, span in items.locations():
        spans[item].append(span)
    decoder = av.CodecContext.create("hevc", "r")
    decoder.extradata = dict(items.properties[tiles[0]])[b"hvcC"]
    decoder.options = {**_OPTIONS, "max_pixels": str((size[0] + 128) * (size[1] + 128))}
    decoder.thread_count = 1
    for tile in tiles:
        ((at, length),) = spans[tile]
        _expect(0 < length <= _LARGEST_TILE)
        file.seek(at)
        _expect(len(data := file.read(length)) == length)
        (frame,) = decoder.decode(av.Packet(data)) + decoder.decode(None)
        decoder.flush_buffers()
        _expect(frame.format.name in ("yuv420p", "yuvj420p") and not frame.is_corrupt)
        _expect((frame.width, frame.height) == size)
        yield frame


def _as_picture(plane: Any) -> Image.Image:
    return Image.frombuffer("L", (plane.width, plane.height), plane, "raw", "L", plane.line_size, 1)


def _coding(frame: av.VideoFrame, properties: list[Box]) -> tuple[int, bool]:
    """The matrix and whether the range is full, if all that state them agree."""
    stated = {
        (int.from_bytes(content[8:10]), content[10] >= 128)
        for kind, content in properties
        if kind == b"colr" and content.startswith(b"nclx")
    }
    full_range = frame.color_range == ColorRange.JPEG
    if frame.colorspace != _UNSPECIFIED:
        stated.add((frame.colorspace, full_range))
    elif full_range and not stated:
        stated.add((_BT_601, True))  # Older iPhones name no matrix. libheif assumes this one.
    ((matrix, full_range),) = stated
    _expect(matrix in LUMA_SHARES)
    return matrix, full_range


def _size(properties: list[Box]) -> Size:
    return struct.unpack(">4xII", dict(properties)[b"ispe"])


def _expect(usual: bool) -> None:
    if not usual:
        raise _Unusual
