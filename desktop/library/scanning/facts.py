"""From what each file says to what its photo shows."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from desktop.library.hiding import apply_rules
from desktop.library.reading import Metadata, PhotoFile, place_name, read_metadata
from desktop.library.store import Row, Store
from desktop.library.summaries import refresh_around
from desktop.library.values import readable, to_seconds

_DATE_SOURCES = ("sidecar", "exif", "takeout", "name", "file", None)  # the most trusted first
_DATE = ("file_time", "file_offset", "file_source", "file_weak")
_POSITION = ("lat", "lon", "file_place", "country")
_LISTS = ("people", "keywords", "albums")


@dataclass(frozen=True, slots=True)
class Reading:
    """A file whose header has been read, which is the slow part and needs no lock."""

    path: bytes
    stamp: str
    metadata: Metadata
    facts: dict[str, Any]

    @property
    def capture(self) -> str:
        return self.metadata.capture or ""


def read(file: PhotoFile) -> Reading:
    metadata = read_metadata(file)
    return Reading(os.fsencode(file.path), file.stamp, metadata, facts_of(file.path, metadata))


def facts_of(path: Path, metadata: Metadata) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "picture": f"{metadata.content}/{metadata.orientation}/{metadata.width}",
        "width": metadata.width,
        "height": metadata.height,
        "screenshot": metadata.screenshot,
        "rating": metadata.rating,
        "caption": metadata.caption and readable(metadata.caption),
        "people": [readable(name) for name in metadata.people],
        "keywords": [readable(word) for word in metadata.keywords],
        "albums": [readable(name) for name in (metadata.album, path.parent.name) if name],
    }
    if taken := metadata.taken:
        date = (to_seconds(taken.local), taken.offset_minutes, taken.source, taken.weak)
        facts |= zip(_DATE, date, strict=True)
    if metadata.lat is not None and metadata.lon is not None:
        facts |= {"lat": metadata.lat, "lon": metadata.lon}
        if place := place_name(metadata.lat, metadata.lon):
            facts |= {"file_place": place.name, "country": place.country}
    return {name: value for name, value in facts.items() if value not in (None, [])}


def best_files(store: Store, photo_id: int) -> list[Row]:
    """Only so many, since an icon or a logo can have thousands of copies."""
    return store.rows(
        """SELECT * FROM files WHERE photo_id = ? AND NOT broken
        ORDER BY rank DESC, offline, id LIMIT 20""",
        photo_id,
    )


def settle(store: Store, photo_ids: Iterable[int]) -> None:
    """Make these photos agree with their files, and queue those that changed for regrouping."""
    photo_ids, changed = list(dict.fromkeys(photo_ids)), []
    for photo_id in photo_ids:
        if (photo := store.row("SELECT * FROM photos WHERE id = ?", photo_id)) is None:
            continue
        files = best_files(store, photo_id)
        values = _merged(photo, files) if files else {"state": "deleted", "offline": False}
        values = {name: value for name, value in values.items() if value != photo[name]}
        if "picture" in values and photo["picture"]:
            values |= {"revision": photo["revision"] + 1, "sharpness": None, "look": None}
            store.run("DELETE FROM embeddings WHERE photo_id = ?", photo_id)
        store.update("photos", photo_id, values)
        if values.keys() - {"offline"}:
            changed.append(photo_id)
    apply_rules(store, photo_ids)
    refresh_around(store, changed, regroup=True)


def _merged(photo: Row, files: list[Row]) -> dict[str, Any]:
    """The best file's picture, with whatever its copies and companions know as well."""
    if len(files) > 1:
        # Of equal files take one that is there. A better one that is offline is still the one
        # to show, so that unplugging a drive does not change the picture.
        files.sort(
            key=lambda f: (-f["rank"], f["offline"], not os.path.lexists(f["path"]), f["id"])
        )
    shown, facts = files[0], [json.loads(file["facts"]) for file in files]
    dated = min(
        facts, key=lambda f: (f.get("file_weak", 1), _DATE_SOURCES.index(f.get("file_source")))
    )
    located: dict[str, Any] = next((fact for fact in facts if "lat" in fact), {})
    values = {
        "state": "present",
        "offline": shown["offline"],
        "path": shown["path"],
        "folder": os.path.dirname(shown["path"]),
        **{name: facts[0][name] for name in ("picture", "width", "height", "screenshot")},
        **{name: located.get(name) for name in _POSITION},
    }
    # An editor that strips a photo's date has not changed when it was taken.
    stripped = dated.get("file_source") in ("file", None) and photo["file_source"] == "exif"
    if not stripped:
        values |= {name: dated.get(name) for name in _DATE} | {
            "file_weak": dated.get("file_weak", 0)
        }
    for name in ("caption", "rating"):
        values[name] = next((fact[name] for fact in facts if name in fact), None)
    for name in _LISTS:
        values[name] = "\n".join(dict.fromkeys(i for fact in facts for i in fact.get(name, ())))
    return values
