"""Words that are typed but not yet saved, and changes that the library turns down."""

import sqlite3

import pytest
from PySide6.QtTest import QTest

from desktop.library.stories import Stories
from desktop.library.values import MAX_NAME_LENGTH
from desktop.ui.story.slideshow import Slideshow
from engine.errors import AlbumtaleError
from tests.desktop.ui.test_story import stored, take

TOO_LONG = "x" * (MAX_NAME_LENGTH + 1)


@pytest.fixture(autouse=True)
def no_pause_ends(monkeypatch):
    monkeypatch.setattr("desktop.ui.story.prose_edit._PAUSE_MS", 600_000)


def begin_typing(user, edit, text):
    """Only the first key is saved."""
    user.type(edit, text[0], then=None)
    user.rest()
    QTest.keyClicks(edit, text[1:])


def full(*_, **__):
    raise AlbumtaleError("The disk is full.") from sqlite3.OperationalError()


@pytest.mark.parametrize("room_is_made", [True, False])
def test_a_disk_that_fills_at_the_last_save_keeps_the_window_open(
    reader, monkeypatch, room_is_made
):
    begin_typing(reader, reader.sentence(0), "Precious.")
    with monkeypatch.context() as patch:
        patch.setattr(Stories, "edit", full)
        assert not reader.window.close()
        assert "The disk is full." in reader.texts(reader.dialog)
        reader.click("Cancel" if room_is_made else "Quit", reader.dialog)
    assert reader.window.isVisible() == room_is_made
    assert reader.window.close()
    assert stored(reader)[1] == ("Precious." if room_is_made else "P")


def test_words_refused_at_the_last_save_keep_the_window_open(reader):
    begin_typing(reader, reader.spread.title, "Mine")
    reader.spread.title.insertPlainText(TOO_LONG)
    assert not reader.window.close()
    assert "A title takes up to" in reader.texts(reader.dialog)
    reader.click("Cancel")
    assert reader.window.close()


def test_the_slideshow_has_the_words_just_typed(reader):
    begin_typing(reader, reader.spread.title, "Our day")
    reader.press("F5")
    show = reader.window.findChild(Slideshow)
    text = show.text
    show.close()
    assert text == "Our day"


def test_a_rewrite_is_told_the_words_just_typed(reader, worker):
    begin_typing(reader, reader.sentence(0), "Mine.")
    reader.menu("Story", "Voice", "I went…")  # which leaves the focus alone, as on macOS
    assert worker.requests[-1].keep == {0: "Mine."}


def test_a_sentence_just_typed_is_rewritten_as_the_users_own(reader):
    reader.sentence(0).insertPlainText("Mine. ")
    reader.plate(0).rewrite.trigger()
    reader.rest()
    assert reader.story()[1] == take(2)[1]
    reader.click("Undo")
    assert "Mine." in reader.story()[1]
