"""Paths, times and the user's text, as the database holds them."""

import os
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path

from engine.errors import AlbumtaleError

MAX_NAME_LENGTH = 1_000
MAX_SENTENCE_LENGTH = 20_000

_EPOCH = datetime(1970, 1, 1)
SEPARATOR = os.fsencode(os.sep)


def to_seconds(time: datetime) -> float:
    return (time.replace(tzinfo=None) - _EPOCH).total_seconds()


def to_time(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


def to_optional_time(seconds: float | None) -> datetime | None:
    return None if seconds is None else to_time(seconds)


def to_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


def readable(text: str | bytes) -> str:
    """A file's name, or a message that holds one, as text that can be stored and shown."""
    return os.fsencode(text).decode(errors="replace")


def below(folder: bytes) -> tuple[bytes, bytes]:
    """The range, for BETWEEN, of the paths inside a folder."""
    prefix = folder.rstrip(SEPARATOR)
    # No name is longer than 255 bytes, so none sorts after the upper end.
    return prefix + SEPARATOR, prefix + SEPARATOR + b"\xff" * 256


def within(path: bytes, folder: bytes) -> bool:
    return path == folder or path.startswith(folder.rstrip(SEPARATOR) + SEPARATOR)


def commonest(names: Iterable[str | None]) -> str | None:
    counts = Counter(name for name in names if name)
    return max(counts, key=counts.__getitem__, default=None)


def checked(text: str, what: str, limit: int = MAX_NAME_LENGTH) -> str:
    """The user's text without the space around it, or a refusal."""
    if len(text := text.strip()) > limit:
        raise AlbumtaleError(f"{what} takes up to {limit:,} characters, not {len(text):,}.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise AlbumtaleError(f"{what} must be Unicode text, and this holds other bytes.") from None
    return text
