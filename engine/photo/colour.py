"""From whatever a file stores to 8-bit sRGB."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

_DEEP_MODES = {"I", "I;16", "I;16B", "I;16L", "I;16N", "F"}


def to_plain(picture: Image.Image) -> Image.Image:
    """The picture in a mode that can be resized: L, RGB or CMYK. Transparency becomes white."""
    if picture.mode in _DEEP_MODES:
        return _to_eight_bits(picture)
    if picture.has_transparency_data:
        layer = picture if picture.mode in ("LA", "RGBA") else picture.convert("RGBA")
        paper = Image.new(layer.mode[:-1], layer.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    if picture.mode in ("L", "RGB", "CMYK"):
        return picture
    return picture.convert("L" if picture.mode == "1" else "RGB")


def to_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    """Apply an ICC profile to a plain picture. A broken profile counts as none."""
    if profile and (transform := _transform(profile, picture.mode)):
        return transform.apply(picture)
    return picture if picture.mode == "RGB" else picture.convert("RGB")


def _to_eight_bits(picture: Image.Image) -> Image.Image:
    # Pillow's own conversion clips at 255, which turns a 16-bit scan white.
    values = np.asarray(picture)
    peak = float(np.nanmax(values))
    if picture.mode == "F":
        white = max(peak, 1.0)
    else:
        # Scanners put 10 to 14 bits in 16 without scaling, so the peak tells the depth.
        white = 2.0 ** max(8, (int(peak).bit_length() + 1) // 2 * 2) - 1
    scaled = np.nan_to_num(values.astype(np.float32), copy=False)
    scaled *= 255 / white
    scaled += 0.5
    return Image.fromarray(scaled.clip(0, 255, out=scaled).astype(np.uint8))


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        name = source.profile.profile_description or ""
        if mode == "RGB" and name.startswith("sRGB IEC61966"):
            return None
        # Without its one-pixel cache a transform can be shared between threads.
        flags = ImageCms.Flags.NOCACHE | ImageCms.Flags.BLACKPOINTCOMPENSATION
        target = ImageCms.createProfile("sRGB")
        return ImageCms.buildTransform(source, target, mode, "RGB", flags=flags)
    except (OSError, ValueError, ImageCms.PyCMSError):
        return None
