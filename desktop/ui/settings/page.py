"""Settings: the folders, the writing, the device and its models, and the skipped files."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QScrollArea, QWidget

from desktop import wording
from desktop.library import Library
from desktop.library.records import Folder, Skipped
from desktop.ui.look.theme import APPEARANCES
from desktop.ui.services.desk import Feed
from desktop.ui.services.models import Outcome
from desktop.ui.session import Session
from desktop.ui.settings.panel import Chooser, Panel, entry, sheet
from desktop.ui.story.menu import VOICE_NAMES, writer_names
from desktop.ui.timeline.folder_commands import choose_folder, remove_folder
from desktop.ui.widgets.basics import Button, label, plain_list
from desktop.ui.widgets.export import export
from desktop.worker.messages import DescribeDevice, Failed, Finished, Priority
from engine import hub

_SKIPPED_SHOWN = 500
Facts = tuple[list[Folder], list[int], list[Skipped], int]


class SettingsPage(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._described = session, False
        self.setAccessibleName("Settings")
        add = Button("Add a folder…", lambda: choose_folder(session, self), glyph="plus")
        self.folders = Panel("Folders", Button("Look for new photos", session.scan), add)
        self.voice = self._chooser("Voice", "voice", VOICE_NAMES)
        self.writer = self._chooser("Writer", "writer", writer_names(session))
        self.appearance = self._chooser("Appearance", "appearance", APPEARANCES)
        choices = Panel("Stories and appearance")
        choices.fill(
            entry("Voice", "Who tells new stories.", self.voice),
            entry(
                "Writer",
                "The model that writes them.",
                Button("Manage…", session.learning_wanted.emit),
                self.writer,
            ),
            entry("Appearance", "", self.appearance),
        )
        self.device, self.models = Panel("Device"), Panel("Models")
        self.skipped = Panel("Skipped files")
        self.device.fill(entry("Finding out…"))
        panels = (self.folders, choices, self.device, self.models, self.skipped)
        self.setWidget(sheet("Settings", *panels, width=66))
        Feed[Facts](session.desk, self, self._show).follow(_facts)
        self._sizes: Feed[list[int]] = Feed(session.desk, self, self._show_models)
        self._sizes.follow(lambda _: [hub.disk_use(model.name) for model in hub.MODELS])
        session.preferences.changed.connect(self._show_choices)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._sizes.refresh()
        self._show_choices()
        if not self._described:
            self._session.models.submit(DescribeDevice(), Priority.ON_SCREEN, self._show_device)

    def _chooser(self, name: str, preference: str, names: dict[str, str]) -> QComboBox:
        box = Chooser()
        box.setAccessibleName(name)
        box.setMinimumWidth(210)
        self._offer(box, preference, names)
        box.activated.connect(lambda n: self._session.preferences.set(preference, box.itemData(n)))
        return box

    def _offer(self, box: QComboBox, preference: str, names: dict[str, str]) -> None:
        box.clear()
        for value, text in names.items():
            box.addItem(text, value)
        box.setCurrentIndex(box.findData(self._session.preferences[preference]))

    def _show_choices(self) -> None:
        self._offer(self.voice, "voice", VOICE_NAMES)
        self._offer(self.writer, "writer", writer_names(self._session))
        self._offer(self.appearance, "appearance", APPEARANCES)

    def _show(self, facts: Facts) -> None:
        folders, kept, skipped, skipped_count = facts
        entries = [self._folder(folder) for folder in folders]
        if kept:
            what = f"{wording.count(len(kept), 'story', 'stories')} of yours whose photos are gone"
            save = Button("Export…", lambda: export(self._session, self, lambda _: kept))
            entries.append(entry(what, "They come back when their folder does.", save))
        self.folders.fill(*entries or [entry("No folders yet")])
        if not skipped:
            self.skipped.fill(entry("Nothing was skipped"))
            return
        lines = [f"{each.path.name}: {each.reason}\n{each.path.parent}" for each in skipped]
        files = plain_list("Skipped files", lines)
        files.setFixedHeight(min(len(skipped), 5) * files.sizeHintForRow(0) + 16)
        more = f"The first {len(skipped)} are listed." if skipped_count > len(skipped) else ""
        self.skipped.fill(entry(f"{wording.count(skipped_count, 'file')} left out", more), files)

    def _folder(self, folder: Folder) -> QWidget:
        state = "Not connected: its stories stay readable" if folder.offline else ""
        remove = Button("Remove…", lambda: remove_folder(self._session, self, folder.path))
        remove.setAccessibleName(f"Remove {folder.path.name}")
        facts = wording.dotted(wording.count(folder.photo_count, "photo"), state, str(folder.path))
        return entry(folder.path.name or str(folder.path), facts, remove)

    def _show_models(self, sizes: list[int]) -> None:
        entries = []
        for model, size in zip(hub.MODELS, sizes, strict=True):
            use = (
                f"{wording.size(size)} on disk"
                if size
                else f"{wording.size(model.size)} to download"
            )
            entries.append(entry(model.purpose, model.name, label(use, wrap=False)))
        self.models.fill(*entries)

    def _show_device(self, outcome: Outcome) -> None:
        if isinstance(outcome, Finished):
            report, self._described = outcome.result, True
            why = "\n".join(dict.fromkeys(filter(None, [report.reason, report.warning])))
            self.device.fill(entry(report.name, why, label(report.precision, wrap=False)))
        elif isinstance(outcome, Failed):
            self.device.fill(entry("Not known", outcome.message))


def _facts(library: Library) -> Facts:
    skipped = library.folders.skipped()
    return (
        library.folders.roots(),
        library.stories.kept_ids(),
        skipped[:_SKIPPED_SHOWN],
        len(skipped),
    )
