"""File names, made from titles, that every system accepts."""

import re
import unicodedata

_MAX_BYTES = 120  # leaves room for a number, a suffix and a folder of pictures
# What Windows forbids, and the marks that would show a name's letters in another order.
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]')
_DEVICE = re.compile(r"(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)


def safe_name(title: str) -> str:
    name = " ".join(_UNSAFE.sub(" ", unicodedata.normalize("NFC", title)).split())
    name = name.lstrip(". -").encode()[:_MAX_BYTES].decode(errors="ignore").rstrip(". ")
    return f"_{name}" if _DEVICE.match(name) else name or "Story"


class UniqueNames:
    """Numbers the names that would be one file on a disk that ignores case."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def take(self, title: str) -> str:
        name = base = safe_name(title)
        while _folded(name) in self._uses:
            self._uses[_folded(base)] += 1
            name = f"{base} ({self._uses[_folded(base)]})"
        self._uses[_folded(name)] = 1
        return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name.upper().casefold())
