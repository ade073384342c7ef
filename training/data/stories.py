"""A story by a person, whichever dataset it is from."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.errors import AlbumtaleError

_GZIP_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error)

# What a photo's features come from: its file, a file of features (.npy), or a caption.
Source = Path | str


class StandIn(str):
    """A story's sentence, in place of the caption that its photo lacks."""


@dataclass(frozen=True)
class Story:
    album: str
    photos: tuple[str, ...]  # their ids
    sources: tuple[Source | None, ...]  # None for a photo that is missing
    sentences: tuple[str, ...]  # tokenised
    title: str = ""  # tokenised
    event: str | None = None

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def read_json(path: Path, **options: Any) -> Any:
    try:
        return json.loads(path.read_bytes(), **options)
    except FileNotFoundError:
        raise AlbumtaleError(f"No such file: {path}") from None
    except (ValueError, RecursionError) as error:
        raise AlbumtaleError(f"{path} is not valid JSON: {error}") from error


@contextmanager
def parsing(path: Path, layout: str) -> Iterator[None]:
    """Turn a surprise in a dataset's file into a message."""
    try:
        yield
    except KeyError as error:
        raise AlbumtaleError(f"{path} is not {layout}: the field {error} is missing.") from error
    except (ValueError, TypeError, AttributeError, IndexError, *_GZIP_ERRORS) as error:
        raise AlbumtaleError(f"{path} is not {layout}: {error}") from error
