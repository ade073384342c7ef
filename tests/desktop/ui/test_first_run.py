import multiprocessing
import os
import shutil
import sys

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from desktop.worker import messages as m
from desktop.worker.client import ModelWorker
from tests.pictures import make_photo

pytestmark = pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # only newer Qt takes a QPointF


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPoint(500, 300),
            actions,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.ShiftModifier,
        )
        QApplication.sendEvent(user.window, event)
    user.rest()
    return event


def scanned(user):
    user.until(lambda: user.session.scanner.progress is None)
    user.rest()


def test_from_a_folder_to_a_story_through_the_real_worker(newcomer, outing, tiny_models):
    user = newcomer
    user.worker = ModelWorker
    user.library.settings.set("writer", str(tiny_models))
    user.start()
    assert "3.6 GB" in user.texts()
    assert "never leave this computer" in user.texts()

    user.click("Choose a folder…")
    user.pick_file(outing)
    user.until(lambda: user.window.page is user.window.browser and user.gallery.subjects)
    user.click_tile(0)
    user.until(lambda: user.library.stories.ids() and not user.window.event_page.status.text(), 120)
    user.rest()
    (story,) = user.library.stories.each()
    told = user.story()
    assert told == [story.title, *(" ".join(line.text.split()) for line in story.sentences)]
    assert all(told) and len(told) > 3

    before = set(multiprocessing.active_children())
    user.quit()
    user.until(lambda: not before & set(multiprocessing.active_children()), 2)
    user.start()
    assert user.cards() == [told[0]]
    user.click_tile(0)
    assert user.story() == told


def test_a_dropped_folder_is_added_watched_and_never_moved(newcomer, outing):
    user = newcomer.start()
    assert drop(user, outing).dropAction() == Qt.DropAction.CopyAction
    user.until(lambda: m.EmbedPhotos() in user.worker.done and user.gallery.subjects)
    assert [event.photo_count for event in user.gallery.subjects] == [6]
    make_photo(outing / "new.jpg", "2023-01-01T10:00:00", seed=50)
    user.until(lambda: len(user.gallery.subjects) == 2)


def test_a_folder_without_photos_and_a_lone_file_are_explained(newcomer, tmp_path):
    user = newcomer.start()
    (folder := tmp_path / "papers").mkdir()
    (folder / "tax.txt").write_text("")
    drop(user, folder / "tax.txt")
    assert "whole folders" in user.message
    user.click("Add its folder")
    scanned(user)
    assert user.message.startswith("No photos in ")
    assert user.window.page is user.window.welcome


def test_an_offline_drive_keeps_its_photos_and_says_so(newcomer, outing, tmp_path):
    user = newcomer
    user.library.scan([outing])
    shutil.move(outing, tmp_path / "unplugged")
    scanned(user.start())
    assert "cannot be reached" in user.message
    user.click_tile(0)
    user.until(lambda: all(user.story()))
    user.plate(0).click()
    assert "not connected" in user.window.viewer.caption.text()

    shutil.move(tmp_path / "unplugged", outing)
    user.click("Look again")
    user.until(lambda: "not connected" not in user.window.viewer.caption.text())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems insist on valid names")
def test_names_that_are_not_utf8_or_look_like_markup(newcomer, tmp_path):
    folder = tmp_path / os.fsdecode(b"<b>caf\xe9 & co")
    for n in range(3):
        make_photo(folder / os.fsdecode(b"\xff%d.jpg" % n), seed=n)
    (folder / os.fsdecode(b"\xfe.jpg")).write_bytes(b"broken")
    user = newcomer
    user.library.scan([folder])
    user.start()
    assert user.cards()[0].startswith("<b>caf")
    user.click_tile(0)
    user.photos_tab()
    user.click_tile(0)
    assert "0.jpg" in user.window.viewer.accessibleName()
    user.press("Ctrl+,")
    assert "<b>caf" in user.texts() and "1 file left out" in user.texts()


def test_a_killed_scan_can_be_tried_again(newcomer, outing):
    user = newcomer.start()
    others = set(multiprocessing.active_children())
    drop(user, outing)
    user.until(lambda: set(multiprocessing.active_children()) - others)
    (set(multiprocessing.active_children()) - others).pop().kill()
    user.until(lambda: "stopped unexpectedly" in user.message)
    user.click("Try again")
    user.until(lambda: user.gallery.subjects)


def test_a_download_shows_its_size_and_a_failed_one_can_be_tried_again(newcomer, outing):
    user, worker = newcomer, newcomer.worker
    worker.held = True
    drop(user.start(), outing)
    user.until(lambda: worker.queue)
    worker.notify(m.Downloading(worker.next, "siglip", 300_000_000, 1_500_000_000))
    user.until(lambda: "300 MB of 1.5 GB" in user.texts(user.window.activity))
    assert "once (1.5 GB)" in user.message

    worker.failure = "Could not download siglip."
    worker.run()
    user.until(lambda: "Could not download" in user.message)
    assert user.gallery.subjects
    worker.failure, worker.held = None, False
    user.click("Try again")
    assert worker.done == [m.EmbedPhotos()]


def test_an_event_that_is_opened_goes_ahead_of_the_indexing(newcomer, outing):
    user, worker = newcomer, newcomer.worker
    worker.held = True
    drop(user.start(), outing)
    user.until(lambda: worker.queue and user.gallery.subjects)
    user.click_tile(0)
    user.until(lambda: worker.next == m.EmbedPhotos(user.library.events.timeline()[0].id))
    worker.run()
    user.until(lambda: isinstance(worker.next, m.WriteStory))
    assert m.EmbedPhotos() in worker.queue
