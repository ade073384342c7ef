"""Paper and ink, in light and dark. Widgets take their colours from the palette."""

from pathlib import Path
from string import Template
from typing import cast

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

import resources

Role = QPalette.ColorRole
PAPER, CARD, WELL, RULE = Role.Window, Role.Base, Role.AlternateBase, Role.Mid
INK, MUTED, ACCENT, ON_ACCENT = Role.Text, Role.PlaceholderText, Role.Accent, Role.HighlightedText

# Ink, muted and accent each reach WCAG's 4.5:1 against paper, card and well.
LIGHT = {
    "paper": "#faf7f1",
    "card": "#ffffff",
    "well": "#f0ebe1",
    "rule": "#ddd5c7",
    "ink": "#29241f",
    "muted": "#6e655a",
    "accent": "#a8482a",
    "on_accent": "#ffffff",
}
DARK = {
    "paper": "#191715",
    "card": "#2b2825",
    "well": "#23201d",
    "rule": "#403b35",
    "ink": "#efe9df",
    "muted": "#a79e91",
    "accent": "#e9966f",
    "on_accent": "#1f130d",
}
_ROLES = {
    "paper": [PAPER],
    "card": [CARD, Role.Button, Role.ToolTipBase, Role.Light],
    "well": [WELL, Role.Midlight],
    "rule": [RULE, Role.Dark],
    "ink": [INK, Role.WindowText, Role.ButtonText, Role.ToolTipText],
    "muted": [MUTED],
    "accent": [ACCENT, Role.Highlight, Role.Link],
    "on_accent": [ON_ACCENT],
}
APPEARANCES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


class Theme(QObject):
    """Dresses the application, and again whenever the system turns light or dark."""

    def __init__(self, appearance: str = "system") -> None:
        super().__init__()
        self._worn: dict[str, str] | None = None
        QApplication.setStyle("Fusion")
        self.choose(appearance)
        QApplication.styleHints().colorSchemeChanged.connect(self.follow)

    def choose(self, appearance: str) -> None:
        self._appearance = appearance
        hints = QApplication.styleHints()
        forced = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
        # Where the platform heeds this, the title bar and file dialogs match too.
        hints.setColorScheme(forced.get(appearance, Qt.ColorScheme.Unknown))
        self.follow(hints.colorScheme())

    def follow(self, system: Qt.ColorScheme) -> None:
        by_system = DARK if system == Qt.ColorScheme.Dark else LIGHT
        colours = {"light": LIGHT, "dark": DARK}.get(self._appearance, by_system)
        if colours is self._worn:
            return
        self._worn = colours
        palette = QPalette()
        for name, roles in _ROLES.items():
            for role in roles:
                palette.setColor(role, QColor(colours[name]))
        faint = QColor(colours["muted"])
        faint.setAlphaF(0.6)
        for role in _ROLES["ink"]:
            palette.setColor(QPalette.ColorGroup.Disabled, role, faint)
        QApplication.setPalette(palette)
        sheet = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
        icons = (resources.ROOT / "icons").as_posix()
        cast(QApplication, QApplication.instance()).setStyleSheet(
            sheet.substitute(colours, icons=icons)
        )


def colour(role: QPalette.ColorRole) -> QColor:
    """The application's colour, which a style sheet on a widget cannot have changed."""
    return QApplication.palette().color(QPalette.ColorGroup.Active, role)
