"""What one source (EXIF, XMP, IPTC or Takeout) records about a photo, and tidying it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

MAX_SIDECAR_BYTES = 32 * 2**20

# What cameras and apps write where a person's caption belongs.
_BOILERPLATE = re.compile(
    r"""
      [A-Z\d ]*DIGITAL\ (STILL\ )?CAMERA | (\w+\ )?Digital\ (Still\ )?Camera | SONY\ DSC
    | SAMSUNG(\ CSC|\ CAMERA\ PICTURES)? | DCIM\W.* | Exif_JPEG\w* | <[\w ,/]+> | oplus_\d+
    | Processed\ with\ VSCO.* | Created\ with\ GIMP | default | Screenshot
    | (oz)?(dav|sdr|mde|rbt|cof|r?hdr|btf|bty|edf|edh|fbt|ptr|qrf|nor|bst)  # Huawei's modes
    | (IMG|DSC[A-Z]?|P|PICT)_?\d{4,} | \S+\.(?i:jpe?g|heic|png|tiff?)
    | [\s?.\ufffd]*
    """,
    re.VERBOSE,
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Stamp:
    """A time as a source gives it. `time` is aware if the source names an offset."""

    time: datetime
    # The instant is known, but not the clock of the place.
    universal: bool = False
    day_only: bool = False


@dataclass(slots=True)
class Record:
    taken: Stamp | None = None
    # For a camera the same as `taken`; for a scan or an export, a later day.
    digitised: Stamp | None = None
    satellite_time: Stamp | None = None
    saved: Stamp | None = None
    position: tuple[float, float] | None = None
    caption: str | None = None
    title: str | None = None
    keywords: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    rating: int | None = None
    screenshot: bool = False


class BadSidecar(Exception):
    """The message is the reason to list."""


def sidecar_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_SIDECAR_BYTES:
            raise BadSidecar(f"a sidecar larger than {MAX_SIDECAR_BYTES // 2**20} MB")
        return path.read_bytes()
    except OSError as error:
        raise BadSidecar(f"a sidecar that cannot be read: {error.strerror}") from error


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROLS.sub("", "\n".join(text.splitlines()))).strip()


def first_caption(texts: Iterable[str]) -> str | None:
    """The first text that a person wrote."""
    tidied = (tidy(text) for text in texts if text)
    return next((text for text in tidied if not _BOILERPLATE.fullmatch(text[:200])), None)


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, texts))))


def valid_position(lat: float, lon: float) -> tuple[float, float] | None:
    """None for 0,0, which is what a receiver without a fix writes, and for the impossible."""
    if not (abs(lat) <= 90 and abs(lon) <= 180) or (abs(lat) < 1e-4 and abs(lon) < 1e-4):
        return None
    return lat, lon


def degrees(parts: Iterable[float], hemisphere: str) -> float:
    """From degrees, minutes and seconds, of which the last two may be left out."""
    value = sum(part / unit for part, unit in zip(parts, (1, 60, 3600), strict=False))
    return -abs(value) if hemisphere.upper().startswith(("S", "W")) else value
