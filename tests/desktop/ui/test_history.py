"""Undo and redo, when the library refuses a step."""

from desktop.library.values import MAX_NAME_LENGTH
from desktop.ui.services.history import nothing
from engine.errors import AlbumtaleError


def refuse(_):
    raise AlbumtaleError("No.")


def offered(user):
    return user.window.menus.undo.text(), user.window.menus.redo.text()


def test_refused_words_are_no_step_and_the_next_ones_are(reader):
    title = reader.spread.title
    title.setFocus()
    title.setPlainText("x" * (MAX_NAME_LENGTH + 1))
    reader.rest()
    assert "A title takes up to" in reader.message
    assert offered(reader) == ("Undo", "Redo")
    title.setPlainText("Short")
    reader.press("Return", "Ctrl+Z")
    assert title.text() == "Take 1"


def test_a_refused_step_between_others_is_passed_over(user):
    for text, step in (("First", nothing), ("Refused", refuse), ("Last", nothing)):
        user.session.history.do(text, step)
    user.rest()
    user.press("Ctrl+Z")
    assert offered(user) == ("Undo first", "Redo last")


def test_a_refused_undo_is_not_offered_as_a_redo(user):
    user.session.history.do("First", nothing)
    user.session.history.do("One way", lambda _: refuse)
    user.press("Ctrl+Z")
    assert (user.message, offered(user)) == ("No.", ("Undo first", "Redo"))
