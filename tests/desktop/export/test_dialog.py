import threading

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from desktop.export import pictures
from desktop.export.formats import FORMATS
from desktop.ui.export_dialog import ExportDialog
from desktop.ui.widgets.prompt import Prompt
from tests.desktop.export.readers import read

PATIENCE = 20_000


@pytest.fixture
def open_dialog(qtbot, library):
    def open_it():
        qtbot.addWidget(dialog := ExportDialog(library, library.stories.ids(), None))
        dialog.open()
        qtbot.waitUntil(lambda: "2 stories" in dialog.summary.text(), timeout=PATIENCE)
        return dialog

    return open_it


def choose(dialog, name):
    dialog.formats.setCurrentRow(list(FORMATS).index(name))


def wait_for(qtbot, dialog, message):
    qtbot.waitUntil(lambda: message in dialog.status.text(), timeout=PATIENCE)


def test_the_preview_follows_the_choices(qtbot, open_dialog):
    dialog = open_dialog()
    pages, text = dialog.preview.pages, dialog.preview.text

    def page_shape_is(shape):
        size = pages.item(0).sizeHint() if pages.count() > 2 else None
        return size is not None and abs(size.height() / size.width() - shape) < 0.01

    for paper, shape in (("letter", 11 / 8.5), ("a4", 2**0.5)):
        dialog.paper.setCurrentIndex(dialog.paper.findData(paper))
        qtbot.waitUntil(lambda shape=shape: page_shape_is(shape), timeout=PATIENCE)
    choose(dialog, "html")
    qtbot.waitUntil(lambda: page_shape_is(640 / 390), timeout=PATIENCE)
    choose(dialog, "txt")
    dialog.title.setText("<b>Ours</b>")
    qtbot.waitUntil(lambda: text.toPlainText().startswith("<b>Ours</b>"), timeout=PATIENCE)
    dialog.copy.click()
    wait_for(qtbot, dialog, "clipboard")
    assert "Paris sentence 4." in QApplication.clipboard().text()


def test_exporting_through_the_chooser_and_the_choice_is_remembered(
    qtbot, open_dialog, library, out
):
    dialog = open_dialog()
    choose(dialog, "html")
    dialog.go.click()
    chooser = dialog.findChild(QFileDialog)
    assert chooser.selectedFiles()[0].endswith("Our stories.html")
    chooser.findChild(type(dialog.title), "fileNameEdit").setText(str(out / "ours"))
    chooser.accept()
    wait_for(qtbot, dialog, "Exported 2 stories to ours.html")
    assert len(read(out / "ours.html")[1]) == 10
    qtbot.waitUntil(lambda: bool(library.settings.get("export")), timeout=PATIENCE)
    assert open_dialog().options.format == "html"


def test_it_asks_before_replacing_and_refuses_a_photo_folder(qtbot, open_dialog, photos, out):
    dialog = open_dialog()
    dialog.export_to(photos / "a.pdf")
    wait_for(qtbot, dialog, "photo folders")
    (out / "a.pdf").write_text("mine")
    dialog.export_to(out / "a.pdf")
    qtbot.waitUntil(lambda: dialog.findChild(Prompt) is not None, timeout=PATIENCE)
    assert (out / "a.pdf").read_text() == "mine"
    dialog.findChild(Prompt).confirm.click()
    wait_for(qtbot, dialog, "Exported")
    assert "Paris sentence 4." in read(out / "a.pdf")[0]


def test_the_window_stays_alive_and_stop_leaves_nothing(qtbot, open_dialog, out, monkeypatch):
    dialog, go_on, make = open_dialog(), threading.Event(), pictures.make_picture

    def slowly(photo, longest, quality):
        if longest > 1000:
            assert go_on.wait(PATIENCE / 1000)
        return make(photo, longest, quality)

    monkeypatch.setattr(pictures, "make_picture", slowly)
    dialog.export_to(out / "a.pdf")
    qtbot.waitUntil(lambda: any(out.iterdir()), timeout=PATIENCE)
    dialog.leave.click()
    go_on.set()
    qtbot.waitUntil(lambda: not any(out.iterdir()), timeout=PATIENCE)
    assert dialog.isVisible() and "Stopped" in dialog.status.text()
