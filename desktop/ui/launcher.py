"""An entry for Albumtale among the system's applications, which starts this installation."""

import plistlib
import shlex
import sys
import sysconfig
from pathlib import Path

from PySide6.QtCore import QFile, QStandardPaths
from PySide6.QtGui import QIcon

from desktop.ui.look.glyphs import APP_ICON
from engine.errors import AlbumtaleError
from engine.files import replacing

DESKTOP_NAME = "albumtale"


def add_launcher(folder: Path | None = None, platform: str = sys.platform) -> Path:
    """Make the entry in `folder`, by default the user's own applications, and return it."""
    program = Path(sysconfig.get_path("scripts")) / "albumtale"
    if folder is None:
        usual = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.ApplicationsLocation
        )
        folder = Path.home() / "Applications" if platform == "darwin" else Path(usual)
    folder.mkdir(parents=True, exist_ok=True)
    make = {"darwin": _bundle, "win32": _shortcut}.get(platform, _desktop_entry)
    return make(folder, program)


def exec_argument(text: str) -> str:
    """Quote one argument of a desktop entry's Exec line, then escape it as a string value."""
    quoted = "".join(f"\\{letter}" if letter in '"`$\\' else letter for letter in text)
    return '"' + quoted.replace("\\", "\\\\").replace("%", "%%") + '"'


def _desktop_entry(folder: Path, program: Path) -> Path:
    entry = folder / f"{DESKTOP_NAME}.desktop"
    lines = (
        "[Desktop Entry]",
        "Type=Application",
        "Name=Albumtale",
        "Comment=Turn your photos into stories",
        f"Exec={exec_argument(str(program))} open %F",
        f"Icon={APP_ICON}",
        "Categories=Graphics;Photography;",
        "StartupWMClass=Albumtale",
    )
    with replacing(entry) as path:
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return entry


def _bundle(folder: Path, program: Path) -> Path:
    contents = folder / "Albumtale.app" / "Contents"
    for part in ("MacOS", "Resources"):
        (contents / part).mkdir(parents=True, exist_ok=True)
    script = contents / "MacOS" / "albumtale"
    script.write_text(f"#!/bin/sh\nexec {shlex.quote(str(program))}\n", encoding="utf-8")
    script.chmod(0o755)
    icon = contents / "Resources" / "albumtale.icns"
    QIcon(str(APP_ICON)).pixmap(512).save(str(icon))
    about = {
        "CFBundleName": "Albumtale",
        "CFBundleIdentifier": "app.albumtale",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": script.name,
        "CFBundleIconFile": icon.name,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(about))
    return contents.parent


def _shortcut(folder: Path, program: Path) -> Path:
    shortcut = folder / "Albumtale.lnk"
    shortcut.unlink(missing_ok=True)
    if not QFile.link(str(program.with_suffix(".exe")), str(shortcut)):
        raise AlbumtaleError(f"The shortcut {shortcut} could not be made.")
    return shortcut
