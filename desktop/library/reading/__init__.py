"""Finding photo files and reading what they say. Nothing here writes to a photo folder."""

from desktop.library.reading.found import Appearance, Metadata, PhotoFile, Skipped, Taken
from desktop.library.reading.metadata import read_metadata
from desktop.library.reading.places import Place, place_name
from desktop.library.reading.thumbnails import look_distance, make_preview, make_thumbnail
from desktop.library.reading.walking import walk

__all__ = [
    "Appearance",
    "Metadata",
    "PhotoFile",
    "Place",
    "Skipped",
    "Taken",
    "look_distance",
    "make_preview",
    "make_thumbnail",
    "place_name",
    "read_metadata",
    "walk",
]
