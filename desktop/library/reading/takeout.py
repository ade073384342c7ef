"""The JSON files that Google Takeout puts beside photos."""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from desktop.library.reading.dates import stamp_from_epoch
from desktop.library.reading.record import (
    BadSidecar,
    Record,
    distinct,
    first_caption,
    sidecar_bytes,
    tidy,
    valid_position,
)


def read_takeout(data: bytes) -> Record:
    """Raises `BadSidecar`. JSON of some other program gives an empty record."""
    fields = _parse(data)
    people = _field(fields, "people")
    positions = (
        valid_position(_number(fields, key, "latitude"), _number(fields, key, "longitude"))
        for key in ("geoData", "geoDataExif")
    )
    return Record(
        taken=stamp_from_epoch(_number(fields, "photoTakenTime", "timestamp")),
        position=next(filter(None, positions), None),
        caption=first_caption([_text(fields, "description")]),
        people=distinct(_text(one, "name") for one in people) if isinstance(people, list) else (),
        rating=5 if _field(fields, "favorited") is True else None,
    )


def album_title(path: Path) -> str | None:
    with suppress(OSError, BadSidecar):
        return _album_title(path, path.stat().st_mtime_ns)
    return None


@lru_cache(maxsize=8)
def _album_title(path: Path, _version: int) -> str | None:
    fields = _parse(sidecar_bytes(path))
    if _field(fields, "photoTakenTime"):
        return None
    return tidy(_text(fields, "title") or _text(fields, "albumData", "title")) or None


def _parse(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise BadSidecar(f"not valid JSON ({error})") from error


def _field(fields: Any, *keys: str) -> Any:
    for key in keys:
        fields = fields.get(key) if isinstance(fields, dict) else None
    return fields


def _text(fields: Any, *keys: str) -> str:
    value = _field(fields, *keys)
    return value if isinstance(value, str) else ""


def _number(fields: Any, *keys: str) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        return float(_field(fields, *keys))
    return float("nan")
