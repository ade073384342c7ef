"""Photos that are in no library, with the facts that a scan would find for them."""

from itertools import takewhile
from pathlib import Path

from desktop.library.reading import PhotoFile, place_name, read_metadata, walk
from engine.errors import AlbumtaleError
from engine.story import Shot


def shot_of(path: Path) -> Shot:
    if path.is_dir():
        raise AlbumtaleError(f"{path} is a folder: name the photos in it.")
    if not path.is_file():
        raise AlbumtaleError(f"No such photo: {path}")
    facts = read_metadata(_with_sidecars(path.absolute()))
    place = None if facts.lat is None or facts.lon is None else place_name(facts.lat, facts.lon)
    return Shot(
        path,
        taken=facts.taken.local if facts.taken and not facts.taken.weak else None,
        place=place.name if place else None,
        people=facts.people,
        caption=facts.caption,
        latitude=facts.lat,
    )


def _with_sidecars(path: Path) -> PhotoFile:
    for found in takewhile(lambda found: found.path.parent == path.parent, walk(path.parent)):
        if isinstance(found, PhotoFile) and found.path == path:
            return found
    status = path.stat()  # a name that a scan would pass over is still the user's choice
    return PhotoFile(path, status.st_size, status.st_mtime_ns, "")
