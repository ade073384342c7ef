"""Which files and folders are not a person's photos, and the words for why."""

import os
import re
from pathlib import Path

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".mts", ".webm", ".wmv"}
)
UNSUPPORTED_SUFFIXES = frozenset({".exr", ".jp2", ".jxl", ".psb", ".psd", ".x3f", ".xcf"})
ONLINE_ONLY = "stored in the cloud, and not downloaded"
CACHE = "another program's cache"

_TRASH = re.compile(r"\.trash.*|[$#@]recycle(\.bin)?|recycle[dr]|\.dtrash|trash|recently deleted")
# Takeout names its bin in the account's language. Elsewhere these could be anyone's folder.
_TAKEOUT_TRASH = {"bin", "papierkorb", "corbeille", "papelera", "cestino", "prullenbak", "lixeira"}
_CACHES = re.compile(
    r"@eadir|@__thumb|\.@__thumb|__macosx|\.appledouble|\.thumbnails|\.picasaoriginals"
    r"|.*\.(lrdata|lrcat-data)|captureone|photo booth cache|ipod photo cache"
)
_SYSTEM = re.compile(r"system volume information|lost\+found|node_modules|[#@]\w*-?snapshot")
_APPLE_LIBRARIES = (".photoslibrary", ".photolibrary", ".aplibrary", ".migratedphotolibrary")
_PLACEHOLDER = re.compile(r"\.(?P<apple>.+)\.icloud|(?P<suffixed>.+)\.(?:nextcloud|owncloud)")

# Windows: FILE_ATTRIBUTE_OFFLINE, _RECALL_ON_OPEN and _RECALL_ON_DATA_ACCESS. macOS: SF_DATALESS.
_WINDOWS_ONLINE_ONLY = 0x1000 | 0x40000 | 0x400000
_MACOS_ONLINE_ONLY = 0x40000000


def why_skip_folder(folder: Path) -> str | None:
    name, parent = folder.name.lower(), folder.parent.name.lower()
    if _TRASH.fullmatch(name) or (name in _TAKEOUT_TRASH and parent.startswith("google")):
        return "trash"
    if _CACHES.fullmatch(name):
        return CACHE
    if parent.endswith(_APPLE_LIBRARIES) and name not in ("originals", "masters"):
        return CACHE
    if _SYSTEM.fullmatch(name):
        return "a system folder"
    return "a hidden folder" if name.startswith(".") else None


def why_skip_name(name: str) -> str | None:
    """For a file that has a photo's suffix."""
    if name.startswith("._"):
        return "a macOS resource file, not a photo"
    if name.startswith(".trashed-"):
        return "trash"
    if name.startswith(("SYNOPHOTO_", "SYNOFILE_THUMB", "AlbumArt_{", "AlbumArtSmall.")):
        return CACHE
    return "a hidden file" if name.startswith(".") else None


def stands_in_for(name: str) -> str | None:
    """The name of the file that a sync program replaced with this stub."""
    stub = _PLACEHOLDER.fullmatch(name)
    return stub and (stub["apple"] or stub["suffixed"])


def is_online_only(status: os.stat_result) -> bool:
    """Whether opening the file would download it."""
    return bool(
        getattr(status, "st_file_attributes", 0) & _WINDOWS_ONLINE_ONLY
        or getattr(status, "st_flags", 0) & _MACOS_ONLINE_ONLY
    )
