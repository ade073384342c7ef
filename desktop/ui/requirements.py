"""Whether this system can show a Qt window, asked before Qt would abort the process.

Imports no Qt until it has to.
"""

import ctypes
import os
import re
import sys
from importlib import import_module

from engine.errors import AlbumtaleError

# Library: its package on Debian and Ubuntu, and on Fedora. The wheels of Qt bring none of these.
_CORE = {
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}
_WAYLAND = {
    "libwayland-client.so.0": ("libwayland-client0", "libwayland-client"),
    "libwayland-cursor.so.0": ("libwayland-cursor0", "libwayland-cursor"),
}
NO_DISPLAY = (
    "There is no display to open the window on: start Albumtale from a desktop, "
    "install the package xvfb for a virtual one, or see `albumtale --help` for the commands."
)


def require_window_system() -> None:
    """Raise an AlbumtaleError that names what to install, unless a window can be opened."""
    if sys.platform.startswith("linux"):
        needed = _CORE | _platform_libraries()
        if missing := [packages for name, packages in needed.items() if not _loads(name)]:
            debian, fedora = (" ".join(dict.fromkeys(each)) for each in zip(*missing, strict=True))
            raise AlbumtaleError(
                f"The window needs system libraries: run `sudo apt install {debian}` "
                f"(on Fedora, `sudo dnf install {fedora}`)."
            )
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:
        library = re.search(r"lib[\w+.-]+\.so[.\d]*", str(error))
        package = (
            f"the system package that provides {library[0]}" if library else "PySide6-Essentials"
        )
        cause = " ".join(str(error).split())
        raise AlbumtaleError(f"Qt does not load: install {package} ({cause}).") from error


def _platform_libraries() -> dict[str, tuple[str, str]]:
    """What the platform plugin that Qt is going to choose links to."""
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    if chosen and "xcb" not in chosen and "wayland" not in chosen:
        return {}
    if os.environ.get("WAYLAND_DISPLAY") and not chosen.startswith("xcb"):
        return _WAYLAND
    if os.environ.get("DISPLAY"):
        return _X11
    raise AlbumtaleError(NO_DISPLAY)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
