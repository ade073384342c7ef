"""Learn my style: starting it, following it, and seeing what came of it."""

from PySide6.QtWidgets import QLineEdit, QProgressBar, QScrollArea, QWidget

from desktop import wording
from desktop.learning.material import own_stories, shortage
from desktop.learning.report import Report
from desktop.learning.shelf import MAX_NAME_LENGTH
from desktop.library import Library
from desktop.library.records import Photo
from desktop.ui.learning.comparison import Comparison
from desktop.ui.learning.curve import Curve
from desktop.ui.learning.dataset_panel import DatasetPanel
from desktop.ui.learning.writers_panel import WritersPanel
from desktop.ui.look import fonts
from desktop.ui.services.desk import Feed
from desktop.ui.session import Session
from desktop.ui.settings.panel import Panel, entry, sheet
from desktop.ui.story.menu import writer_names
from desktop.ui.widgets.basics import Button, column, label, row
from desktop.worker.messages import Learn

_ABOUT = (
    "Albumtale can learn how you write from the stories that you wrote, edited or approved. It "
    "learns your voice, not your facts. Nothing hidden is used, and nothing leaves this computer."
)
Result = tuple[Report, dict[int, list[Photo]]] | None  # with its stories' photos


class LearningPage(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._learner = session, session.learner
        self._stories: int | None = None
        self.setAccessibleName("Learn my style")
        self.name = QLineEdit(placeholderText="Name it, if you like", maxLength=MAX_NAME_LENGTH)
        self.name.setAccessibleName("The new writer’s name")
        self.name.setFixedWidth(14 * fonts.pixels(fonts.sans()))
        self.start = Button("Learn", self._learn, look="primary")
        self.name.returnPressed.connect(self.start.click)
        self._readiness, self._status = label(font=fonts.sans(1.05)), label(font=fonts.sans(1.05))
        self.bar, self.curve = QProgressBar(textVisible=False), Curve()
        self.bar.setAccessibleName("Progress")
        self._idle, self._busy = QWidget(), QWidget()
        self._idle.setLayout(line := row(self._readiness, self.name, self.start))
        line.setStretch(0, 1)
        line = row(self._status, Button("Cancel", self._learner.cancel))
        line.setStretch(0, 1)
        self._busy.setLayout(column(line, self.bar))
        work, self.result = Panel("Your stories"), Panel("Before and after")
        work.fill(self._idle, self._busy, self.curve)
        self.result.hide()
        panels = (work, self.result, WritersPanel(session), DatasetPanel(session))
        self.setWidget(sheet("Learn my style", label(_ABOUT, tone="muted"), *panels, width=76))
        self._learner.progressed.connect(self._show_work)
        session.preferences.changed.connect(self._show_readiness)
        Feed[int](session.desk, self, self._count).follow(lambda library: len(own_stories(library)))
        self._results = Feed[Result](session.desk, self, self._show_result)
        self._results.follow(self._read_result)
        self._learner.finished.connect(lambda: self._results.refresh())
        self._show_work()

    def _learn(self) -> None:
        self._learner.start(Learn(self._session.preferences["writer"], self.name.text()))
        self._results.refresh()

    def _count(self, stories: int) -> None:
        self._stories = stories
        self._show_readiness()
        self._show_work()

    def _show_readiness(self) -> None:
        if self._stories is not None:
            writer = writer_names(self._session)[self._session.preferences["writer"]]
            stories = wording.count(self._stories, "story", "stories")
            ready = f"{stories} of yours can teach {writer}, in a few minutes."
            self._readiness.setText(shortage(self._stories) or ready)

    def _show_work(self) -> None:
        learner = self._learner
        if learner.job and self._idle.isVisible():
            self.ensureVisible(0, 0)
            self.setFocus()
        if learner.report and self._busy.isVisibleTo(self):
            self.name.clear()
        self._idle.setVisible(learner.job is None)
        self._busy.setVisible(learner.job is not None)
        self.start.setEnabled(not shortage(self._stories or 0))
        self._status.setText(learner.status)
        self.bar.setValue(round(100 * learner.share))
        self.curve.plot(learner.losses if learner.job or learner.report else [])

    def _read_result(self, library: Library) -> Result:
        """A story is left out once one of its photos is hidden or forgotten."""
        if not (report := self._learner.report):
            return None
        photos = {}
        for story in library.stories.each(report.photos):
            shown = {line.photo.id: line.photo for line in story.sentences}
            if shown.keys() >= set(ids := report.photos[story.id]):
                photos[story.id] = [shown[each] for each in ids]
        return report, photos

    def _show_result(self, result: Result) -> None:
        self.result.setVisible(result is not None)
        if result:
            report, photos = result
            samples = (each for each in report.verdict.samples if each.story_id in photos)
            self.result.fill(
                entry(report.headline, "\n".join(report.details)),
                *(Comparison(x, photos[x.story_id], self._session.pictures) for x in samples),
            )
