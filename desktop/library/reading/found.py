"""What reading a folder finds."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

DateSource = Literal["sidecar", "exif", "takeout", "name", "file"]


@dataclass(frozen=True, slots=True)
class PhotoFile:
    """A photo file and the files beside it that describe it. Nothing has been opened yet."""

    path: Path
    size: int
    mtime_ns: int
    # Equal stamps mean that neither the file nor anything named below has changed.
    stamp: str
    xmp: Path | None = None
    takeout: Path | None = None
    # Files that may hold the title of the Takeout album that this folder is.
    albums: tuple[Path, ...] = ()
    # By its name, this is an edited copy or the RAW twin of that file.
    original: "PhotoFile | None" = None


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or folder that was left out."""

    path: Path
    reason: str
    # Photos known at or under this path may still exist: they are offline, not deleted.
    unreachable: bool = False


@dataclass(frozen=True, slots=True)
class Taken:
    """When a photo was taken, on the clock of the place where it was taken."""

    local: datetime
    offset_minutes: int | None
    source: DateSource
    # A guess: the file's time, or a day without an hour. Never narrated.
    weak: bool = False


@dataclass(frozen=True, slots=True)
class Metadata:
    """All that a photo's header and sidecars say."""

    width: int
    height: int
    # A hash of the stored picture without its metadata. Equal means an exact duplicate, or the
    # same file after a move, a rating, a tag or a turn by its orientation flag.
    content: str
    # Equal for the files of one exposure: a RAW file, its JPEG and their edited copies. It
    # depends on the name, so it is for counting once and not for following a move.
    shot: str
    # Of the files of one shot, show the highest: an edited copy, then the JPEG, then the RAW.
    rank: int
    # The EXIF turn. When it changes, the thumbnail is out of date though `content` is the same.
    orientation: int = 1
    # A hash of the camera's record of the exposure, which outlives re-encoding. Frames of one
    # burst can share it, so it finds a file that has gone only when one candidate has it.
    capture: str | None = None
    taken: Taken | None = None
    lat: float | None = None
    lon: float | None = None
    caption: str | None = None
    keywords: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    # 1 to 5 stars, or -1 for rejected. A Takeout favourite has 5.
    rating: int | None = None
    album: str | None = None
    camera: str | None = None
    screenshot: bool = False
    # Sidecars that could not be read. The photo itself is fine.
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True, slots=True)
class Appearance:
    """What making a thumbnail learns about the picture."""

    # From 0 to about 1: how crisp the crispest parts are, whatever the contrast.
    sharpness: float
    # A look-alike hash of 63 bits, so it fits SQLite's integer. Compare with `look_distance`.
    look: int
