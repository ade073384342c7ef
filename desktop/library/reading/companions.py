"""Which files in one folder belong together, going by their names."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from desktop.library.reading.found import PhotoFile
from desktop.library.reading.names import from_onedrive
from engine.photo.opening import RAW_SUFFIXES

_SIDECAR_READING = "2"  # raised when sidecars come to mean more, so that a rescan reads them again
_ONEDRIVE_READING = "utc"  # does the same for photos stored without the date in their name
# Google Photos in its languages, Lightroom, Samsung and Pixel phones.
_EDIT_MARK = re.compile(
    r"(?:[-_ ]\(?(?:edit|edited|effects|bearbeitet|modifié|editado|editat|ha editado|modificato"
    r"|bewerkt|edytowane|redigerad|redigeret|redigert|muokattu|upraveno|изменено|編集済み|已修改"
    r"|수정됨)\)?|(?<=\d{4})(?:~|-edit-)\d{1,2})+(?=(?:\(\d+\))?$)"
)
_APPLE_EDIT = re.compile(r"^img_e(?=\d{4})")
_PIXEL_PART = re.compile(r"\.raw-\d\d\.(?:mp\.)?(?:cover|original)")
_COPY_NUMBER = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_SUPPLEMENT = "supplemental-metadata"
# Takeout cuts the name of a JSON file to 51 characters, not counting a copy's number.
_CLIPPED = 51 - len(".json")


def split_suffix(name: str) -> tuple[str, str]:
    """The stem and suffix in a form to compare: file systems differ on case and on accents."""
    stem, dot, suffix = unicodedata.normalize("NFC", name).lower().rpartition(".")
    return (stem, dot + suffix) if dot else (suffix, "")


def family_name(stem: str) -> tuple[str, bool]:
    """The stem of the photo that this one was made from, and whether it is an edited copy."""
    stem = _PIXEL_PART.sub("", stem)
    family = _APPLE_EDIT.sub("img_", _EDIT_MARK.sub("", stem))
    return family, family != stem


@dataclass(slots=True)
class _File:
    name: str
    stem: str
    suffix: str
    size: int
    mtime_ns: int
    stamp: str

    @classmethod
    def of(cls, name: str, status: os.stat_result) -> "_File":
        size, mtime_ns = status.st_size, status.st_mtime_ns
        # Tagging programs can keep the size and put the modified time back, but not the ctime.
        stamp = f"{size:x}.{mtime_ns:x}.{status.st_ctime_ns:x}"
        return cls(name, *split_suffix(name), size, mtime_ns, stamp)


class Listing:
    """The files of one folder, gathered and then matched with one another."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._photos: list[_File] = []
        self._videos: list[str] = []
        self._xmp: dict[str, _File] = {}
        self._takeout: dict[tuple[str, str | None], _File] = {}
        self._albums: list[_File] = []

    def add_photo(self, name: str, status: os.stat_result) -> None:
        self._photos.append(_File.of(name, status))

    def add_video(self, name: str) -> None:
        self._videos.append(name)

    def add_sidecar(self, name: str, status: os.stat_result) -> None:
        file = _File.of(name, status)
        if file.suffix == ".xmp":
            self._xmp[file.stem] = file
            return
        described, number = _without_number(file.stem)
        head, dot, tail = described.rpartition(".")
        if dot and _SUPPLEMENT.startswith(tail):
            described = head
        self._takeout[described, number] = file
        # "metadata.json" is translated, but it is always one word.
        if described.isalpha() and len(self._albums) < 3:
            self._albums.append(file)

    def photos(self) -> Iterator[PhotoFile]:
        originals: dict[str, PhotoFile] = {}
        named = [(file, *family_name(file.stem)) for file in self._photos]
        named.sort(key=lambda item: (item[2], item[0].suffix in RAW_SUFFIXES))
        for file, family, edited in named:
            derived = edited or file.suffix in RAW_SUFFIXES
            photo = self._photo(file, family, originals.get(family) if derived else None)
            if not edited:
                originals.setdefault(family, photo)
            yield photo

    def lone_videos(self) -> list[Path]:
        """The videos that are not the moving half of a Live Photo."""
        stems = {file.stem for file in self._photos} if self._videos else set()
        return [self.folder / name for name in self._videos if split_suffix(name)[0] not in stems]

    def _photo(self, file: _File, family: str, original: PhotoFile | None) -> PhotoFile:
        xmp = self._xmp.get(file.stem + file.suffix) or self._xmp.get(file.stem)
        takeout = None
        if self._takeout:
            takeout = self._json(file.stem, file.suffix) or self._json(family, file.suffix)
        albums = self._albums if takeout else []
        stamps = [part.stamp for part in (file, xmp, takeout, *albums) if part]
        stamps += [_SIDECAR_READING] * bool(xmp or takeout)
        stamps += [_ONEDRIVE_READING] * from_onedrive(file.stem)
        return PhotoFile(
            self.folder / file.name,
            file.size,
            file.mtime_ns,
            " ".join([*stamps, original.stamp] if original else stamps),
            self.folder / xmp.name if xmp else None,
            self.folder / takeout.name if takeout else None,
            tuple(self.folder / album.name for album in albums),
            original,
        )

    def _json(self, whole_stem: str, suffix: str) -> _File | None:
        # A second "a.jpg" becomes "a(1).jpg", and its JSON file "a.jpg(1).json".
        for stem, number in ((whole_stem, None), _without_number(whole_stem)):
            name = stem + suffix
            for described in (name, name[:_CLIPPED].rstrip("."), stem):
                if found := self._takeout.get((described, number)):
                    return found
        return None


def _without_number(stem: str) -> tuple[str, str | None]:
    parts = _COPY_NUMBER.fullmatch(stem)
    assert parts
    return parts[1], parts[2]
