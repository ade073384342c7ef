"""Colour that a file names by number (ITU-T H.273) and not by an ICC profile, HDR included."""

from functools import lru_cache

import numpy as np
from PIL import ImageFilter

SRGB, DISPLAY_P3, REC_2020, ADOBE_RGB = 1, 12, 9, -1
GAMMA_22, PQ, HLG = 4, 16, 18

# The red, green and blue of each gamut, as CIE x and y.
_PRIMARIES = {
    SRGB: ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06)),
    DISPLAY_P3: ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06)),
    REC_2020: ((0.708, 0.292), (0.17, 0.797), (0.131, 0.046)),
    ADOBE_RGB: ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)),
}
_D65 = np.array([0.3127, 0.3290, 0.3583]) / 0.3290
# In HDR, white paper is this many nits (ITU-R BT.2408), and highlights lie above it.
_PAPER_WHITE = 203
_KNEE = 0.6
_STEPS = 52


@lru_cache(maxsize=4)
def table_to_srgb(primaries: int, transfer: int) -> ImageFilter.Color3DLUT | None:
    """None if the picture is sRGB already, or as good as."""
    primaries = primaries if primaries in _PRIMARIES else SRGB
    if primaries == SRGB and transfer not in (PQ, HLG):
        return None
    signal = np.indices((_STEPS,) * 3).reshape(3, -1)[::-1].T / (_STEPS - 1)
    light = _to_light(signal, transfer) @ np.linalg.solve(_to_xyz(SRGB), _to_xyz(primaries)).T
    if transfer in (PQ, HLG):
        light = _roll_off(light)
    light = light.clip(0, 1)
    encoded = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return ImageFilter.Color3DLUT(_STEPS, encoded.astype(np.float32))


def _to_xyz(primaries: int) -> np.ndarray:
    x, y = np.array(_PRIMARIES[primaries]).T
    columns = np.stack([x, y, 1 - x - y])
    return columns * np.linalg.solve(columns, _D65)


def _to_light(signal: np.ndarray, transfer: int) -> np.ndarray:
    """Linear light, with white paper at 1."""
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        share = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (16384 / 2610)
        return share * 10_000 / _PAPER_WHITE
    if transfer == HLG:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return np.where(signal <= 0.5, signal**2 / 3, upper) ** 1.2 * 1000 / _PAPER_WHITE
    if transfer == GAMMA_22:
        return signal**2.2
    return np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _roll_off(light: np.ndarray) -> np.ndarray:
    """Squeeze the highlights below 1, keeping their hue and leaving the mid-tones alone."""
    peak = np.maximum(light.max(axis=1, keepdims=True), _KNEE)
    excess = (peak - _KNEE) / (1 - _KNEE)
    return light * (_KNEE + (1 - _KNEE) * excess / (1 + excess)) / peak
