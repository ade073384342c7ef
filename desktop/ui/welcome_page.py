"""The first run: one invitation, and a plain account of the download."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from desktop import wording
from desktop.ui.look import fonts
from desktop.ui.look.glyphs import APP_ICON
from desktop.ui.session import Session
from desktop.ui.timeline.folder_commands import choose_folder
from desktop.ui.widgets.basics import STRETCH, Button, column, label, row
from engine.hub import MODELS


class WelcomePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        icon = QLabel()
        icon.setPixmap(QIcon(str(APP_ICON)).pixmap(104))
        title = label("Your photos, told as stories", fonts.serif(3.3), centred=True, wrap=False)
        about = label(
            "Albumtale finds the days out, trips and dinners in your photo folders,\n"
            "and writes a short story for each that you can make your own.",
            fonts.serif(1.3),
            tone="muted",
            centred=True,
            wrap=False,
        )
        self.choose = Button(
            "Choose a folder…", lambda: choose_folder(session, self), glyph="folder", look="primary"
        )
        self.choose.setFont(fonts.sans(1.15, bold=True))
        self.choose.setMinimumSize(220, 46)
        drop = label("or drop one anywhere on this window", tone="muted", centred=True, wrap=False)
        invitation = QFrame()
        invitation.setObjectName("invitation")
        invitation.setLayout(
            column(row(STRETCH, self.choose, STRETCH), drop, spacing=12, margins=(110, 30))
        )
        size = wording.size(sum(model.size for model in MODELS))
        self.account = label(
            f"To see and write, Albumtale downloads two models from huggingface.co, once: {size}.\n"
            "You can browse meanwhile, and afterwards it works offline.\n"
            "Your photos never leave this computer, and their files are never changed.",
            tone="muted",
            centred=True,
            wrap=False,
        )
        parts = (row(STRETCH, icon, STRETCH), title, about, 18, row(STRETCH, invitation, STRETCH))
        self.setLayout(column(STRETCH, *parts, 18, self.account, STRETCH, margins=(20, 10)))
        self.setFocusProxy(self.choose)
