"""Training a writer from nothing, on VIST."""

from pathlib import Path

from desktop.ui.services.desk import Feed
from desktop.ui.session import Session
from desktop.ui.settings.panel import Chooser, Panel, entry
from desktop.ui.story.menu import WRITER_NAMES
from desktop.ui.timeline.folder_commands import folder_dialog
from desktop.ui.widgets.basics import Button
from desktop.ui.widgets.prompt import Prompt
from desktop.worker.messages import Train

_SIZES = {"Small, for a processor": True, "As published, for a GPU": False}


class DatasetPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Train on VIST")
        self._session, learner = session, session.learner
        self.kind, self.scale = Chooser(), Chooser()
        self.kind.setAccessibleName("Model")
        self.scale.setAccessibleName("Size")
        for kind in ("tavst", "srt", "narrator"):
            self.kind.addItem(WRITER_NAMES[kind], kind)
        self.scale.addItems(list(_SIZES))
        self._start = Button("Choose its folder…", self._choose)
        about = "Your own copy of the Visual Storytelling dataset. This can take hours, or days."
        resume = "Choose the same model, size and folder to go on from where it stopped."
        self._stopped = entry("Unfinished training", resume, Button("Discard…", self._discard))
        self.fill(
            entry("Model", "", self.kind, self.scale),
            entry("Dataset", about, self._start),
            self._stopped,
        )
        self._stopped.hide()
        self.kind.currentIndexChanged.connect(self._enable)
        learner.progressed.connect(self._enable)
        self._enable()
        Feed[bool](session.desk, self, self._stopped.setVisible).follow(
            lambda _: learner.job is None and bool(learner.shelf.runs())
        )

    def _enable(self) -> None:
        self._start.setEnabled(idle := self._session.learner.job is None)
        self.scale.setEnabled(self.kind.currentData() != "narrator")
        self._stopped.setEnabled(idle)

    def _choose(self) -> None:
        kind = self.kind.currentData()
        small = kind == "narrator" or _SIZES[self.scale.currentText()]
        folder_dialog(self, "Choose the dataset’s folder").fileSelected.connect(
            lambda folder: self._session.learner.start(Train(kind, Path(folder), small))
        )

    def _discard(self) -> None:
        def discard() -> None:
            self._session.desk.change(lambda _: self._session.learner.shelf.discard_runs())

        why = "It would have to start again. Your writers and the dataset stay as they are."
        Prompt(
            self, "Discard unfinished training?", why, verb="Discard", then=discard, dangerous=True
        )
