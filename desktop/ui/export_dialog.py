"""Choosing a format beside a preview of it, and exporting."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QLocale, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QProgressBar,
    QWidget,
)

from desktop.export.destination import AlreadyExists
from desktop.export.formats import FORMATS, PAPERS, Format, Options
from desktop.library import Library
from desktop.ui.export_preview import PAGE_WIDTH, ExportPreview
from desktop.ui.look import fonts
from desktop.ui.services.exporter import Exporter, Outline
from desktop.ui.widgets.basics import STRETCH, Button, column, label, row
from desktop.ui.widgets.prompt import Prompt
from desktop.wording import count, dotted

if TYPE_CHECKING:
    from desktop.export.exporting import Report

_LETTER_COUNTRIES = ("_US", "_CA", "_MX", "_PH", "_CL", "_CO")


class ExportDialog(QDialog):
    def __init__(self, library: Library, story_ids: list[int], parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._folder, self._file_name = Path.home(), "Stories"
        self._out = self._written = Path()
        self._running = False
        self._exporter = exporter = Exporter(library.home, list(story_ids), self)
        self._typing = QTimer(self, singleShot=True, interval=300)
        self._build(several=len(story_ids) > 1)
        exporter.remembered.connect(self._restore)
        exporter.outlined.connect(self._describe)
        exporter.page_drawn.connect(self.preview.show_page)
        exporter.text_written.connect(self._show_text)
        exporter.copied.connect(self._to_clipboard)
        exporter.progressed.connect(self._advance)
        exporter.finished.connect(self._finish)
        exporter.failed.connect(self._fail)
        for changed in (
            self.formats.currentRowChanged,
            self.paper.currentIndexChanged,
            self.split.toggled,
            self.locations.toggled,
            self._typing.timeout,
        ):
            changed.connect(self._refresh)
        self.title.textChanged.connect(lambda: self._typing.start())
        self._show_choices()
        self._set_running(False)
        exporter.recall()

    def _build(self, several: bool) -> None:
        self.summary, self._about = label(tone="muted"), label(tone="muted")
        self.formats = QListWidget()
        self.formats.setObjectName("plain")
        self.formats.ensurePolished()  # or its rows are measured without their padding
        self.formats.addItems([each.label for each in FORMATS.values()])
        self.formats.setCurrentRow(0)
        self.formats.setFixedHeight(len(FORMATS) * self.formats.sizeHintForRow(0) + 4)
        self.title = QLineEdit(maxLength=200)
        self.paper = QComboBox()
        for name, field in (("Format", self.formats), ("Title", self.title), ("Paper", self.paper)):
            field.setAccessibleName(name)
        for paper in PAPERS:
            self.paper.addItem(f"{paper.title()} paper", paper)
        self.split = QCheckBox("A file for each story")
        self.split.setHidden(not several)
        self.locations = QCheckBox("Add the photos’ paths and positions")
        self._choices = QWidget()
        self._choices.setFixedWidth(22 * fonts.pixels(fonts.sans()))
        self._choices.setLayout(
            column(
                *(label("Export", fonts.serif(2.1)), self.summary, 6, self.formats, self._about, 8),
                *(label("Title", fonts.capitals(), tone="muted"), self.title, self.paper, 4),
                *(self.split, self.locations, STRETCH),
            )
        )
        self.preview, self.status, self.bar = ExportPreview(), label(), QProgressBar()
        self.bar.setTextVisible(False)
        self.reveal = Button("Open", self._open_result)
        self.copy = Button("Copy", lambda: self._exporter.copy(self.options))
        self.leave = Button("Close", self.reject)
        self.go = Button("Export…", self._choose_place, look="primary")
        self.go.setDefault(True)
        buttons = row(self.status, self.reveal, self.copy, self.leave, self.go)
        buttons.setStretch(0, 1)
        body = row(self._choices, self.preview, spacing=22)
        self.setLayout(column(body, self.bar, buttons, spacing=14, margins=(24, 20)))
        self.resize(self._choices.width() + 2 * PAGE_WIDTH + 136, 660)

    @property
    def options(self) -> Options:
        choices = self.paper.currentData(), self.split.isChecked(), self.locations.isChecked()
        return Options(self._format.name, self.title.text(), *choices)

    @property
    def _format(self) -> Format:
        return list(FORMATS.values())[self.formats.currentRow()]

    def export_to(self, out: Path, overwrite: bool = False) -> None:
        self._out = out
        self._typing.stop()
        self._set_running(True)
        self._say("Exporting…")
        self._exporter.export(self.options, out, overwrite)

    def reject(self) -> None:
        """During an export this stops it, and the dialog stays."""
        if self._running:
            self._set_running(False)
            self._refresh()
            self._say("Stopped. Nothing was written.")
        else:
            super().reject()

    def done(self, result: int) -> None:
        self._typing.stop()
        self._exporter.close()
        super().done(result)

    def _restore(self, last: dict[str, Any]) -> None:
        self._folder = last["folder"]
        usual = "letter" if QLocale.system().name().endswith(_LETTER_COUNTRIES) else "a4"
        if not self._running and not self.formats.currentRow():
            self.paper.setCurrentIndex(max(self.paper.findData(last.get("paper", usual)), 0))
            if last.get("format") in FORMATS:
                self.formats.setCurrentRow(list(FORMATS).index(last["format"]))
            self._refresh()

    def _refresh(self) -> None:
        self._show_choices()
        self._say("" if self.split.isHidden() else "The preview shows how it begins.")
        self._exporter.preview(self.options, round(PAGE_WIDTH * max(self.devicePixelRatio(), 2)))

    def _show_choices(self) -> None:
        self._about.setText(self._format.about)
        self.title.setEnabled(not self.split.isChecked())
        self.paper.setVisible(self._format.paged)
        self.locations.setVisible(self._format.name == "json")
        self.copy.setVisible(self._format.name == "txt")

    def _describe(self, outline: Outline) -> None:
        self._file_name = outline.file_name
        self.title.setPlaceholderText(outline.title)
        stories = count(outline.stories, "story", "stories")
        self.summary.setText(dotted(stories, count(outline.photos, "photo")))

    def _show_text(self, text: str) -> None:
        self.preview.show_text(text, code=self._format.name == "json")

    def _to_clipboard(self, text: str) -> None:
        QApplication.clipboard().setText(text)
        self._say("The text is on the clipboard.")

    def _choose_place(self) -> None:
        chooser, suffix = QFileDialog(self, "Export", str(self._folder)), self._format.name
        if self.split.isChecked():
            chooser.setFileMode(QFileDialog.FileMode.Directory)
        else:
            chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            # Some choosers ask before they add the suffix, so the question is ours to ask.
            chooser.setOption(QFileDialog.Option.DontConfirmOverwrite)
            chooser.setNameFilter(f"{suffix.upper()} (*.{suffix})")
            chooser.setDefaultSuffix(suffix)
            chooser.selectFile(str(Path(self._file_name).with_suffix(f".{suffix}")))
        chooser.accepted.connect(lambda: self.export_to(Path(chooser.selectedFiles()[0])))
        chooser.finished.connect(chooser.deleteLater)
        chooser.open()

    def _advance(self, done: int, total: int) -> None:
        self.bar.setRange(0, total if done else 0)
        self.bar.setValue(done)
        self._say(f"Exporting… {done:,} of {count(total, 'story', 'stories')}")

    def _finish(self, report: "Report") -> None:
        self._set_running(False)
        self._folder, self._written = report.path.parent, report.path
        stories = count(report.stories, "story", "stories")
        self._say(" ".join([f"Exported {stories} to {report.path.name}.", *report.warnings]))
        self.reveal.show()

    def _fail(self, error: Exception) -> None:
        self._set_running(False)
        if not isinstance(error, AlreadyExists):
            self._say(str(error))
            return
        self._say("")
        explanation = f"{error.what} in that folder. Replacing cannot be undone."

        def replace() -> None:
            self.export_to(self._out, overwrite=True)

        Prompt(self, "Replace?", explanation, verb="Replace", then=replace, dangerous=True)

    def _set_running(self, running: bool) -> None:
        self._running = running
        for widget in (self._choices, self.go, self.copy):
            widget.setEnabled(not running)
        self.bar.setRange(0, 0)
        self.bar.setVisible(running)
        self.leave.dress("Stop" if running else "Close")

    def _say(self, message: str) -> None:
        self.status.setText(message)
        self.reveal.hide()

    def _open_result(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._written))
