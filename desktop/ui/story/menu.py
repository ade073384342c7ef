"""The actions on the open story: for its buttons, its keys and the menu bar."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from desktop.library.records import Version
from desktop.ui.session import Session
from desktop.ui.story import steps
from desktop.ui.story.editor import Editor
from desktop.ui.story.slideshow import Slideshow
from desktop.ui.story.versions_dialog import VersionsDialog
from desktop.ui.widgets.actions import action, choices
from desktop.ui.widgets.export import export
from engine.story import MAX_PHOTOS
from engine.writers import shipped_writers

VOICE_NAMES = {"we": "We went…", "I": "I went…", "neutral": "Neither “we” nor “I”"}
WRITER_NAMES = {
    "narrator": "Narrator",
    "tavst": "Topic-aware (TAVST)",
    "srt": "Show, Reward and Tell",
}


def writer_names(session: Session) -> dict[str, str]:
    names = {name: WRITER_NAMES.get(name, name) for name in shipped_writers()}
    names |= {kept.name: kept.name for kept in session.learner.shelf.all()}
    names.setdefault(chosen := session.preferences["writer"], Path(chosen).name)
    return names


class StoryMenu(QMenu):
    def __init__(self, session: Session, editor: Editor, page: QWidget) -> None:
        super().__init__(page)
        self._session, self._editor, self._page = session, editor, page
        self.play = self._action("Play as a slideshow", self._play, "F5")
        self.take = self._action("Another take", self._take, "Ctrl+R")
        self.hint = self._action("Give a hint…", editor.ask_hint, "Ctrl+I")
        self.replace = self._action("Rewrite everything, my words too…", editor.rewrite_all)
        self.add = self._action("Add a photo…", editor.add)
        self.versions = self._action("Earlier versions…", self._versions)
        self.approve = self._action("Approved", editor.approve)
        self.approve.setCheckable(True)
        self.copy = self._action("Copy as text", editor.copy, "Ctrl+Shift+C")
        self.export = self._action("Export the story…", self._export, "Ctrl+E")
        self.delete = self._action("Delete the story", editor.delete)
        self.addActions([self.play, self.take, self.hint])
        self.voice, self.writer = self.addMenu("Voice"), self.addMenu("Writer")
        self.voice.aboutToShow.connect(lambda: self._offer(self.voice, "voice", VOICE_NAMES))
        self.writer.aboutToShow.connect(
            lambda: self._offer(self.writer, "writer", writer_names(session))
        )
        self.addAction(self.replace)
        for group in (
            [self.add, self.versions, self.approve],
            [self.copy, self.export],
            [self.delete],
        ):
            self.addSeparator()
            self.addActions(group)

    def refresh(self) -> None:
        tale = self._editor.tale
        for each in self.actions():
            each.setEnabled(bool(tale.id))
        for each in (self.versions, self.approve, self.copy, self.export):
            each.setEnabled(tale.begun)
        self.replace.setEnabled(tale.has_own_words)
        self.add.setEnabled(0 < len(tale.lines) < MAX_PHOTOS)
        self.approve.setChecked(tale.approved)

    def _action(self, text: str, do: Callable[[], object], *keys: str) -> QAction:
        def act() -> None:
            self._editor.acting.emit()
            do()

        return action(self._page, text, act, *keys)

    def _offer(self, menu: QMenu, preference: str, names: dict[str, str]) -> None:
        chosen = self._session.preferences[preference]
        choices(menu, names, chosen, lambda value: self._editor.choose(preference, value))

    def _take(self) -> None:
        tale = self._editor.tale
        if tale.own_title and all(line.own for line in tale.lines):
            self._editor.rewrite_all()
        else:
            self._editor.rewrite()

    def _play(self) -> None:
        Slideshow(self._page, self._session.pictures, self._editor.tale)

    def _export(self) -> None:
        ids = [self._editor.tale.id]
        export(self._session, self._page, lambda _: ids)

    def _versions(self) -> None:
        story_id, session = self._editor.tale.id, self._session

        def go_back(version_id: int) -> None:
            session.scribe.stop(story_id)
            session.history.do(
                "Earlier version", steps.revert(story_id, version_id), story=story_id
            )

        def show(versions: list[Version]) -> None:
            VersionsDialog(self._page, versions, go_back)

        session.desk.ask(lambda library: library.stories.versions(story_id), show)
