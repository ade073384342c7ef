"""Thumbnails, and what grouping needs to know about a picture, from one decode."""

from pathlib import Path

import numpy as np
from PIL import Image

from desktop.library.reading.found import Appearance
from engine.files import replacing
from engine.photo import load_photo

THUMBNAIL_SIZE = 512

_BUILT_IN_SIZE = 320
_LOOK_SIZE = 32
_COSINES = np.cos(np.outer(np.arange(8), np.arange(_LOOK_SIZE) + 0.5) * np.pi / _LOOK_SIZE)
_ODD = np.arange(8) % 2 == 1


def make_thumbnail(source: Path, target: Path) -> Appearance:
    """Write a JPEG of `source`, whole or not at all. Safe to call from several threads.

    Raises `UnreadablePhoto` for the source, and `OSError` for the target.
    """
    photo = load_photo(source, THUMBNAIL_SIZE)
    _write(photo, target)
    return appearance(photo)


def make_preview(source: Path, target: Path) -> None:
    """A stand-in for a thumbnail that someone is waiting for, until `make_thumbnail` runs.

    For HEIC, which is slow to decode, it is the smaller picture that the phone built in.
    """
    built_in = source.suffix.lower() in (".heic", ".heif", ".hif")
    photo = load_photo(source, _BUILT_IN_SIZE if built_in else THUMBNAIL_SIZE)
    if not target.exists():
        _write(photo, target)


def _write(photo: Image.Image, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target, durable=False) as temporary:
        photo.save(temporary, "JPEG", quality=85)


def appearance(photo: Image.Image) -> Appearance:
    grey = photo.convert("L")
    return Appearance(_sharpness(grey), _look(grey))


def look_distance(one: int, other: int, *, any_turn: bool = False) -> int:
    """How many bits differ: under 10 for the same picture, about 31 for unrelated ones."""
    if not any_turn:
        return (one ^ other).bit_count()
    # Mirroring negates the odd frequencies along its axis, and transposing swaps the axes.
    signs = np.unpackbits(np.frombuffer(other.to_bytes(8), np.uint8)).reshape(8, 8).astype(bool)
    return min(
        look_distance(one, _pack(turned ^ (_ODD & across) ^ (_ODD & down)[:, None]))
        for turned in (signs, signs.T)
        for across in (False, True)
        for down in (False, True)
    )


def _look(grey: Image.Image) -> int:
    small = np.asarray(grey.resize((_LOOK_SIZE,) * 2, Image.Resampling.BOX, reducing_gap=3))
    signs = _COSINES @ small @ _COSINES.T > 1e-6
    signs[0, 0] = False
    return _pack(signs)


def _pack(signs: np.ndarray) -> int:
    return int.from_bytes(np.packbits(signs).tobytes())


def _sharpness(grey: Image.Image) -> float:
    """How far the strongest edges rise in one pixel, against how far they rise in four.

    The strongest edges are the subject's, so a soft background costs nothing. Shake smears one
    direction only, so the worse direction counts.
    """
    pixels = np.asarray(grey)
    if min(pixels.shape) < 8:
        return 0.0
    ratios = []
    for sampled in (pixels[:, ::5], pixels[::5].T):
        lines = sampled.astype(np.int16)
        near, far = (_strongest(lines[step:] - lines[:-step]) for step in (1, 4))
        # The added levels keep the noise of a blank or black frame from counting as detail.
        ratios.append(near / (far + 8))
    return round(min(*ratios, 1.0), 4)


def _strongest(differences: np.ndarray) -> float:
    values = np.abs(differences).ravel("K")
    count = max(1, values.size // 100)
    return float(np.partition(values, -count)[-count:].mean())
