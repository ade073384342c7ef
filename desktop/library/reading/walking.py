"""Walking a folder for photos, without opening any file."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from desktop.library.reading import skipping
from desktop.library.reading.companions import Listing, split_suffix
from desktop.library.reading.found import PhotoFile, Skipped
from engine.photo.opening import PICTURE_SUFFIXES, RAW_SUFFIXES

_PHOTO_SUFFIXES = PICTURE_SUFFIXES | RAW_SUFFIXES


def walk(folder: Path, exclude: Iterable[Path] = ()) -> Iterator[PhotoFile | Skipped]:
    """Every photo under `folder`, and what was left out. `exclude` is passed over silently.

    Links are followed last, so a folder is found once, and under its real name if it has one.
    """
    excluded = {os.path.realpath(path) for path in exclude}
    above = {str(parent) for parent in Path(os.path.realpath(folder)).parents}
    visited: set[str] = set()
    waiting = deque([folder])
    while waiting:
        directory = waiting.popleft()
        real = os.path.realpath(directory)
        if real in excluded:
            continue
        if real in visited or real in above:
            yield Skipped(directory, "a link back to a folder that is already being read")
            continue
        visited.add(real)
        try:
            with os.scandir(directory) as listed:
                entries = deque(sorted(listed, key=lambda entry: entry.name))
        except OSError as error:
            yield _unreachable(directory, error)
            continue
        if directory != folder and any(entry.name == "CACHEDIR.TAG" for entry in entries):
            yield Skipped(directory, skipping.CACHE)
            continue
        listing, children = Listing(directory), []
        while entries:
            entry = entries.popleft()  # Lets go of its cached status: one folder can be huge.
            try:
                if not entry.is_dir():
                    if skipped := _add_file(listing, entry):
                        yield skipped
                elif reason := skipping.why_skip_folder(directory / entry.name):
                    yield Skipped(directory / entry.name, reason)
                elif entry.is_symlink():
                    waiting.append(directory / entry.name)
                else:
                    children.append(directory / entry.name)
            except OSError as error:
                yield _unreachable(directory / entry.name, error)
        waiting.extendleft(reversed(children))
        yield from listing.photos()
        yield from (Skipped(path, "a video") for path in listing.lone_videos())


def _add_file(listing: Listing, entry: os.DirEntry[str]) -> Skipped | None:
    name = entry.name
    suffix = split_suffix(name)[1]
    if suffix in _PHOTO_SUFFIXES:
        if reason := skipping.why_skip_name(name):
            return Skipped(Path(entry), reason)
        status = entry.stat()
        if skipping.is_online_only(status):
            return Skipped(Path(entry), skipping.ONLINE_ONLY, unreachable=True)
        if not entry.is_file():
            return Skipped(Path(entry), "not an ordinary file")
        if not status.st_size:
            return Skipped(Path(entry), "an empty file")
        listing.add_photo(name, status)
    elif (absent := skipping.stands_in_for(name)) and split_suffix(absent)[1] in _PHOTO_SUFFIXES:
        return Skipped(listing.folder / absent, skipping.ONLINE_ONLY, unreachable=True)
    elif name.startswith("."):
        return None
    elif suffix in (".xmp", ".json"):
        if skipping.is_online_only(status := entry.stat()):
            return Skipped(Path(entry), skipping.ONLINE_ONLY)
        if entry.is_file():
            listing.add_sidecar(name, status)
    elif suffix in skipping.VIDEO_SUFFIXES:
        listing.add_video(name)
    elif suffix in skipping.UNSUPPORTED_SUFFIXES:
        return Skipped(Path(entry), f"{suffix} pictures are not supported")
    elif entry.is_symlink():
        entry.stat()  # A link to an unplugged drive raises, which marks its photos as offline.
    return None


def _unreachable(path: Path, error: OSError) -> Skipped:
    return Skipped(path, (error.strerror or "cannot be read").lower(), unreachable=True)
