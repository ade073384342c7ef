"""Weighing a photo's sources against one another."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

from desktop.library.reading.companions import family_name, split_suffix
from desktop.library.reading.content import digest
from desktop.library.reading.dates import choose_time, parse_stamp, stamp_from_epoch
from desktop.library.reading.found import Metadata, PhotoFile, Skipped, Taken
from desktop.library.reading.header import Header, read_header
from desktop.library.reading.iptc import read_iptc
from desktop.library.reading.names import named_as_screenshot, stamp_from_name
from desktop.library.reading.record import BadSidecar, Record, sidecar_bytes
from desktop.library.reading.takeout import album_title, read_takeout
from desktop.library.reading.xmp import read_xmp
from engine.photo.opening import UnreadablePhoto, explaining, is_raw

T = TypeVar("T")

# A camera may stamp the RAW file and the JPEG of one exposure a moment apart.
_SAME_MOMENT = timedelta(seconds=2)
_NOTHING = Record()


def read_metadata(file: PhotoFile) -> Metadata:
    """Read the header and the sidecars, but decode no pixel. Raises `UnreadablePhoto`."""
    with explaining(file.path), file.path.open("rb") as opened:
        metadata = _weigh(file, read_header(file.path, opened))
    if file.original:
        with suppress(UnreadablePhoto):
            return _as_version_of(metadata, read_metadata(file.original), raw=is_raw(file.path))
    return metadata


def _weigh(file: PhotoFile, header: Header) -> Metadata:
    skipped: list[Skipped] = []
    sidecar = _read_sidecar(file.xmp, read_xmp, skipped)
    takeout = _read_sidecar(file.takeout, read_takeout, skipped)
    exif, xmp = header.exif.record(), _NOTHING
    iptc = read_iptc(header.iptc) if header.iptc else _NOTHING
    if header.xmp:
        with suppress(BadSidecar):
            xmp = read_xmp(header.xmp.rstrip(b"\0"))
    # What was written beside a photo is newer than what is in it.
    records = (sidecar, takeout, xmp, iptc, exif)
    position = _first(record.position for record in (sidecar, exif, xmp, takeout))
    stem = split_suffix(file.path.name)[0]
    taken = choose_time(
        [
            ("sidecar", sidecar.taken or sidecar.digitised),
            ("exif", exif.taken),
            ("exif", xmp.taken),
            ("exif", iptc.taken),
            ("exif", exif.digitised),
            ("exif", parse_stamp(header.time)),
            ("takeout", takeout.taken),
            ("name", stamp_from_name(stem)),
            ("exif", exif.satellite_time or xmp.satellite_time),
            ("exif", xmp.digitised),
            ("file", exif.saved),
            ("file", stamp_from_epoch(file.mtime_ns // 10**9)),
        ],
        position,
    )
    titles = (record.title for record in records if (record.title or "").lower() != stem)
    camera, exposure = header.exif.camera(), header.exif.exposure()
    album = _first(map(album_title, file.albums))
    family, edited = family_name(stem)
    kind = 0 if is_raw(file.path) else 2 if edited else 1
    shot, capture = header.content, None
    if exif.taken:
        moment = f"{exif.taken.time:%Y%m%d%H%M%S}"
        capture = digest(moment, header.exif.fraction_of_second(), camera, exposure)
        # Scans share names and made-up times across folders. A camera's exposures do not.
        shot = digest(family, moment, camera, "" if exposure else str(file.path.parent))
    return Metadata(
        *header.size,
        content=header.content,
        shot=shot,
        # Among exact duplicates, the one that an album or a sidecar describes comes first.
        rank=10 * kind + bool(album) + bool(file.xmp or file.takeout),
        orientation=header.orientation,
        capture=capture,
        taken=taken,
        lat=position[0] if position else None,
        lon=position[1] if position else None,
        caption=_first(record.caption for record in records) or _first(titles),
        keywords=_first(record.keywords for record in records) or (),
        people=_first(record.people for record in records) or (),
        rating=next((record.rating for record in records if record.rating is not None), 0) or None,
        album=album,
        camera=camera,
        screenshot=not exposure
        and (exif.screenshot or xmp.screenshot or named_as_screenshot(file.path)),
        skipped=tuple(skipped),
    )


def _as_version_of(copy: Metadata, original: Metadata, *, raw: bool) -> Metadata:
    """Join a file to the original that its name points to, unless their times say otherwise."""
    # Cameras reuse their numbers, so a name alone may point to another picture.
    if (
        copy.shot != original.shot
        and (raw or copy.capture)
        and _disagree(copy.taken, original.taken)
    ):
        return copy
    located = copy if copy.lat is not None else original
    corrected = _from_sidecar(copy.taken) and not _from_sidecar(original.taken)
    return replace(
        copy,
        shot=original.shot,
        taken=original.taken if _is_firm(original.taken) and not corrected else copy.taken,
        lat=located.lat,
        lon=located.lon,
        caption=copy.caption or original.caption,
        keywords=copy.keywords or original.keywords,
        people=copy.people or original.people,
        rating=copy.rating or original.rating,
        album=copy.album or original.album,
        camera=copy.camera or original.camera,
    )


def _disagree(one: Taken | None, other: Taken | None) -> bool:
    if not (one and other and _is_firm(one) and _is_firm(other)):
        return False
    return abs(one.local - other.local) > _SAME_MOMENT


def _is_firm(taken: Taken | None) -> bool:
    return taken is not None and not taken.weak


def _from_sidecar(taken: Taken | None) -> bool:
    return taken is not None and taken.source == "sidecar"


def _read_sidecar(
    path: Path | None, read: Callable[[bytes], Record], skipped: list[Skipped]
) -> Record:
    if path:
        try:
            return read(sidecar_bytes(path))
        except BadSidecar as error:
            skipped.append(Skipped(path, str(error)))
    return _NOTHING


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)
