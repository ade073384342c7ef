"""From whatever a file stores to 8-bit sRGB."""

import io
import re
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

from engine.photo import code_points

# Four bytes of text, in either byte order.
_ADOBE_RGB_TAG = re.compile(rb"R03\0(?:(?<=\x02\0\x04\0\0\0R03\0)|(?<=\0\x02\0\0\0\x04R03\0))")
_DEEP_MODES = {"I", "I;16", "I;16B", "I;16L", "I;16N", "F"}
# The shares of red and of blue in luma, by the matrix's code point in ITU-T H.273.
LUMA_SHARES = {1: (0.2126, 0.0722), 5: (0.299, 0.114), 6: (0.299, 0.114)}


def from_luma_and_chroma(planes: list[Image.Image], matrix: int, full_range: bool) -> Image.Image:
    """RGB from Y, Cb and Cr of one size."""
    red, blue = LUMA_SHARES[matrix]
    to_luma = np.array([red, 1 - red - blue, blue])
    differences = np.eye(3) - to_luma
    coding = np.array([to_luma, differences[2] / (2 - 2 * blue), differences[0] / (2 - 2 * red)])
    black, ranges = (0, [255, 255, 255]) if full_range else (16, [219, 224, 224])
    decoding = np.linalg.inv(coding) * 255 / ranges
    with_offsets = np.column_stack([decoding, -decoding @ [black, 128, 128]])
    return Image.merge("RGB", planes).convert("RGB", tuple(with_offsets.flat))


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


def to_srgb(photo: Image.Image, source: Image.Image) -> Image.Image:
    """Convert a plain picture from the colours of its source. A broken profile counts as none."""
    if profile := source.info.get("icc_profile"):
        transform = _transform(profile, photo.mode)
        return transform.apply(photo) if transform else _as_rgb(photo)
    named = _named_colours(source)
    table = code_points.table_to_srgb(*named) if named else None
    return _as_rgb(photo).filter(table) if table else _as_rgb(photo)


def _as_rgb(photo: Image.Image) -> Image.Image:
    return photo if photo.mode == "RGB" else photo.convert("RGB")


def _named_colours(source: Image.Image) -> tuple[int, int] | None:
    if nclx := source.info.get("nclx_profile"):
        return nclx["color_primaries"], nclx["transfer_characteristics"]
    if source.format == "AVIF":
        # Pillow does not pass on this box, which lies near the start of the file.
        with open(source.filename, "rb") as file:  # type: ignore[attr-defined]
            box = file.read(2**16).partition(b"colrnclx")[2]
        return (int.from_bytes(box[:2]), int.from_bytes(box[2:4])) if box else None
    # A camera set to Adobe RGB embeds no profile: its interoperability tag says "R03".
    if _ADOBE_RGB_TAG.search(source.info.get("exif") or b""):
        return code_points.ADOBE_RGB, code_points.GAMMA_22
    return None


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
