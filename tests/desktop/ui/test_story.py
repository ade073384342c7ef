import sqlite3

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop.export.formats import FORMATS
from desktop.library.stories import Stories
from desktop.ui.story.slideshow import Slideshow
from desktop.worker import messages as m
from engine.errors import AlbumtaleError
from engine.story import Telling


def take(number):
    return [f"Take {number}", *(f"Take {number}, photo {n}." for n in range(1, 6))]


def stored(user):
    story = user.library.stories.get(user.window.event_page.editor.tale.id)
    return [story.title, *(line.text for line in story.sentences)]


def test_sentences_appear_as_they_are_written_around_what_the_user_types(user, worker):
    worker.held = True
    user.click_tile(0)
    worker.notify(m.Drafted(worker.next, Telling("Rome", "", ("We came.", "We s", "", "", ""))))
    user.rest()
    assert user.story() == ["Rome", "We came.", "We s", "", "", ""]
    user.type(user.sentence(1), "Mine")
    worker.notify(m.Drafted(worker.next, Telling("Rome", "", ("We came.", "We saw.", "W", "", ""))))
    user.rest()
    assert user.story()[2:4] == ["Mine", "W"]
    worker.run()
    user.rest()
    assert user.story() == stored(user) == [*take(1)[:2], "Mine", *take(1)[3:]]


def test_a_draft_that_comes_just_after_a_key_is_saved_leaves_the_typing_alone(user, worker):
    worker.held = True
    user.click_tile(0)
    edit, draft = user.sentence(1), Telling("", "", ("We c", "", "", "", ""))

    def drafted(_):  # before the page has read the story again
        user.session.models._hear(m.Drafted(worker.next, draft))

    user.session.desk.changed.connect(drafted)
    user.type(edit, "M", then=None)
    user.rest()
    QTest.keyClicks(edit, "ine")
    assert edit.text() == "Mine"


def test_undoing_what_was_typed_during_the_writing_keeps_the_rest_of_the_story(user, worker):
    worker.held = True
    user.click_tile(0)
    user.type(user.sentence(1), "Mine")
    worker.run()
    user.rest()
    user.press("Ctrl+Z")
    assert user.story() == [*take(1)[:2], "", *take(1)[3:]]
    user.press("Ctrl+Shift+Z")
    assert user.story() == stored(user) == [*take(1)[:2], "Mine", *take(1)[3:]]


def test_only_embedding_is_called_looking_at_the_photos(user, worker):
    worker.held = True
    user.click_tile(0)
    assert user.window.event_page.status.text() == "Writing…"


def test_an_edit_is_saved_undone_and_redone(reader):
    reader.type(reader.spread.title, "<b>Ours</b> & more")
    reader.type(reader.sentence(0), "We were early.", then=None)
    reader.until(lambda: stored(reader)[:2] == ["<b>Ours</b> & more", "We were early."])
    reader.press("Ctrl+Z")
    assert reader.story() == stored(reader) == ["<b>Ours</b> & more", *take(1)[1:]]
    reader.press("Ctrl+Z")
    assert reader.story() == take(1)
    reader.press("Ctrl+Shift+Z", "Ctrl+Shift+Z")
    assert reader.story()[:2] == ["<b>Ours</b> & more", "We were early."]


def test_pasted_text_keeps_its_letters_and_loses_its_line_breaks(reader):
    QApplication.clipboard().setText("Über 東京\nשלום 👩‍👧")
    reader.sentence(0).setFocus()
    reader.press("Ctrl+A", "Ctrl+V", "Return")
    assert reader.story()[1] == stored(reader)[1] == "Über 東京 שלום 👩‍👧"


def test_undo_shows_the_story_that_it_changes(reader):
    reader.type(reader.spread.title, "Mine")
    reader.press("Esc")
    reader.click_tile(1)
    assert reader.story() == take(2)
    reader.press("Ctrl+Z")
    assert reader.story() == take(1)


def test_a_story_is_copied_and_exported(reader, tmp_path):
    reader.press("Ctrl+Shift+C")
    assert all(text in QApplication.clipboard().text() for text in take(1))
    reader.click("Export")
    reader.dialog.formats.setCurrentRow(list(FORMATS).index("txt"))
    reader.dialog.export_to(out := tmp_path / "rome.txt")
    reader.until(out.exists)
    assert all(text in out.read_text(encoding="utf-8") for text in take(1))


def test_words_typed_just_before_copying_are_copied(reader):
    reader.type(reader.sentence(4), "The last word", then="Ctrl+Shift+C")
    assert "The last word" in QApplication.clipboard().text()


def test_words_typed_just_before_quitting_survive(reader):
    reader.type(reader.sentence(4), "The last word", then=None)
    reader.restart()
    reader.click_tile(0)
    assert reader.story()[5] == "The last word"
    assert len(reader.worker.requests) == 1


def test_a_cleared_sentence_is_not_written_over_while_the_user_thinks(reader):
    reader.sentence(2).setFocus()
    reader.press("Ctrl+A", "Del")
    assert reader.story()[3] == stored(reader)[3] == ""
    assert len(reader.worker.requests) == 1


def test_another_take_keeps_own_words_and_can_be_undone(reader):
    reader.type(reader.sentence(0), "Mine.")
    reader.click("Another take")
    assert reader.story() == ["Take 2", "Mine.", *take(2)[2:]]
    reader.press("Ctrl+Z")
    assert reader.story() == ["Take 1", "Mine.", *take(1)[2:]]


@pytest.mark.parametrize("everything", [False, True])
def test_own_words_are_replaced_on_request_and_come_back(reader, everything):
    reader.type(reader.sentence(1), "Mine.")
    before = reader.story()
    if everything:
        reader.menu("Story", "Rewrite everything, my words too…")
        reader.click("Rewrite everything")
    else:
        reader.right_click(reader.plate(1), QPoint(9, 9), "Rewrite its sentence")
    assert reader.story() == (take(2) if everything else [*before[:2], take(2)[2], *before[3:]])
    reader.click("Undo")
    assert reader.story() == before


def test_typing_withdraws_the_leave_to_replace(reader, worker):
    reader.type(reader.sentence(1), "Mine.")
    worker.held = True
    reader.plate(1).setFocus()
    reader.press("R")
    assert worker.next.replace_own
    reader.type(reader.sentence(1), "Better.")
    assert not worker.queue


def test_hint_voice_and_writer_reach_the_worker(reader, worker):
    reader.click("Hint")
    reader.answer("Anna turned forty")
    assert worker.requests[-1].hint == "Anna turned forty"
    (kept := reader.session.learner.shelf.folder / "1").mkdir(parents=True)
    (kept / "version.json").write_text('{"name": "mine"}')
    reader.menu("Story", "Voice", "I went…")
    reader.menu("Story", "Writer", "mine")
    assert reader.story() == take(4)
    reader.restart()
    reader.click_tile(1)
    assert (worker.done[-1].voice, worker.done[-1].writer) == ("I", "mine")


def test_photos_are_dragged_into_order_with_their_sentences(reader):
    ids, plate, left = reader.photo_ids(), reader.plate(0), Qt.MouseButton.LeftButton
    target = reader.plate(1).geometry().center()
    QTest.mousePress(plate, left)
    QTest.mouseMove(plate, plate.mapFromParent(target))
    QTest.mouseRelease(plate, left, pos=plate.mapFromParent(target))
    reader.rest()
    assert reader.photo_ids() == [ids[1], ids[0], *ids[2:]]
    assert reader.story()[1:3] == [take(1)[2], take(1)[1]]
    plate.setFocus()
    reader.press("Ctrl+Left")
    assert reader.photo_ids() == ids


def test_swapped_and_added_photos_get_sentences_and_the_rest_stay(reader):
    ids = reader.photo_ids()
    reader.right_click(reader.plate(0), QPoint(9, 9), "Swap the photo…")
    reader.click_tile(0, view=reader.dialog.view)
    assert reader.photo_ids()[0] not in ids
    assert reader.story() == ["Take 1", take(2)[1], *take(1)[2:]]
    reader.press("Ctrl+Z")
    assert (reader.photo_ids(), reader.story()) == (ids, take(1))

    reader.click("Add a photo")
    reader.click_tile(0, view=reader.dialog.view)
    assert len(reader.photo_ids()) == 6 and all(reader.story())
    added = next(n for n, each in enumerate(reader.photo_ids()) if each not in ids)
    reader.plate(added).setFocus()
    reader.press("Del")
    assert (reader.photo_ids(), reader.story()) == (ids, take(1))


def test_a_story_is_made_from_a_selection_and_deleted(reader):
    reader.photos_tab()
    picked = [reader.gallery.subjects[row].id for row in (1, 6)]
    reader.select(6, 1)
    reader.click("Make a story")
    assert (reader.photo_ids(), reader.story()) == (picked, take(2)[:3])
    reader.menu("Story", "Delete the story")
    assert reader.story() == take(1)
    reader.click("Undo")
    assert len(reader.library.stories.ids()) == 2


def test_an_earlier_version_comes_back(reader):
    reader.type(reader.spread.title, "Mine")
    reader.click("Another take")
    reader.menu("Story", "Earlier versions…")
    versions = reader.dialog.list
    assert versions.count() == 3
    versions.setCurrentRow(2)
    reader.click("Go back to this version")
    assert reader.story() == take(1)


def test_a_failure_is_calm_and_can_be_tried_again(user, worker):
    worker.failure = "The models ran out of memory."
    user.click_tile(0)
    assert user.message == worker.failure
    worker.failure = None
    user.click("Try again")
    assert user.story() == take(1)


def test_writing_can_be_stopped_and_a_story_passed_by_is_dropped(user, worker):
    worker.held = True
    user.click_tile(0)
    user.press("Esc")
    user.click_tile(1)
    assert [job.stream_id for job in worker.queue] == [user.window.event_page.editor.tale.id]
    user.click("Stop")
    assert not worker.queue
    user.click("Write the story")
    assert len(worker.queue) == 1


@pytest.mark.parametrize("indexing", [False, True])
def test_opening_another_event_does_not_throw_a_download_away(user, worker, indexing):
    worker.held = True
    if indexing:
        user.session.models.submit(m.EmbedPhotos(), m.Priority.INDEXING, lambda _: None)
    user.click_tile(0)
    worker.notify(m.Downloading(first := worker.next, "model", 5, 10))
    user.press("Esc")
    user.click_tile(1)
    assert first in worker.queue
    assert user.window.event_page.status.text() == "Waiting for the download…"


def test_words_wait_for_a_full_disk(reader, monkeypatch):
    def full(*_, **__):
        raise AlbumtaleError("The disk is full.") from sqlite3.OperationalError()

    with monkeypatch.context() as patch:
        patch.setattr(Stories, "edit", full)
        reader.type(reader.sentence(0), "Precious.")
        assert (reader.message, reader.story()[1]) == ("The disk is full.", "Precious.")
        assert not reader.window.close()
        reader.click("Cancel")
    reader.click("Try again")
    assert stored(reader)[1] == "Precious."


def test_the_slideshow_plays_pauses_and_ends(reader):
    reader.click("Play")
    show = reader.window.findChild(Slideshow)
    reader.until(show.isActiveWindow)
    assert show.isFullScreen() and show.text == "Take 1"
    show.timer.start(0)
    reader.until(lambda: show.text == take(1)[1])
    reader.press("Space")
    assert not show.timer.isActive()
    reader.press("Right", "Right", "Left")
    assert show.text == take(1)[2]
    reader.press("Esc")
    assert QApplication.activeWindow() is reader.window
    assert reader.window.page is reader.window.event_page
