"""The writers to choose from, with what can be done to each."""

from functools import partial
from pathlib import Path

from desktop.learning.report import describe
from desktop.learning.shelf import Kept
from desktop.ui.services.desk import Feed
from desktop.ui.session import Session
from desktop.ui.settings.panel import Panel, entry
from desktop.ui.story.menu import writer_names
from desktop.ui.timeline.folder_commands import folder_dialog
from desktop.ui.widgets.basics import Button, label
from desktop.ui.widgets.prompt import Prompt


class WritersPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Writers", Button("Add a trained writer…", lambda: self._add()))
        self._session = session
        Feed[tuple[list[Kept], str]](session.desk, self, self._show).follow(
            lambda _: (session.learner.shelf.all(), session.preferences["writer"])
        )

    def _show(self, facts: tuple[list[Kept], str]) -> None:
        kept, in_use = {each.name: each for each in facts[0]}, facts[1]
        entries = []
        for name, title in writer_names(self._session).items():
            use = Button("Use", partial(self._session.preferences.set, "writer", name))
            use.setAccessibleName(f"Use {title}")
            controls = [label("In use", tone="accent", wrap=False) if name == in_use else use]
            if name in kept:
                controls.append(delete := Button("Delete…", partial(self._delete, name)))
                delete.setAccessibleName(f"Delete {title}")
            entries.append(entry(title, describe(kept[name]) if name in kept else "", *controls))
        self.fill(*entries)

    def _add(self) -> None:
        dialog = folder_dialog(self, "Choose the folder of a trained writer")
        dialog.fileSelected.connect(lambda folder: self._session.learner.add(Path(folder)))

    def _delete(self, name: str) -> None:
        why = "This cannot be undone. The stories that it wrote stay as they are."
        delete = partial(self._session.learner.delete, name)
        Prompt(self, f"Delete {name}?", why, verb="Delete", then=delete, dangerous=True)
