"""A folder's name as a hint, when a person plainly named it after the occasion."""

import re
from datetime import timedelta

from desktop.library import Library
from engine.narrator.words import FUNCTION, OCCASIONS, STORAGE

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[01]\d[0-3]\d)?(?!\d)")
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*|\d+(?:st|nd|rd|th)")
_LONGEST_OCCASION = timedelta(days=2)


def meaning(name: str) -> str:
    """ "2024-08-10_rome-walk" gives "rome walk". "100CANON" and "Photos from 2019" give nothing."""
    words = [word for word in re.split(r"[\s_.,()\[\]-]+", name) if _WORD.fullmatch(word)]
    lower = {word.lower() for word in words}
    deliberate = _YEAR.search(name) or (len(words) > 1 and lower & OCCASIONS)
    if not deliberate or lower & STORAGE or all(len(word) < 3 for word in lower - FUNCTION):
        return ""
    return " ".join(words)


def folder_hint(library: Library, stream_id: int) -> str:
    """Only if the folder holds this one occasion: "Wedding 2019" may hold the honeymoon too."""
    folders = {photo.path.parent for photo in library.streams.photos(stream_id)}
    if len(folders) != 1 or not (hint := meaning((folder := folders.pop()).name)):
        return ""
    times = [p.taken for p in library.photos.in_folder(folder) if p.taken and not p.weak_date]
    return hint if not times or max(times) - min(times) <= _LONGEST_OCCASION else ""
