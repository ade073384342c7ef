from datetime import datetime, timedelta

import numpy as np
from PySide6.QtCore import QDate, QPoint, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from desktop.ui.widgets.prompt import TimeField
from desktop.worker import messages as m
from tests.albums import make_album

CARDS = ["Rome", "Paris", "Oslo"]


def counts(user):
    return [event.photo_count for event in user.gallery.subjects]


def folder_item(user, *names):
    tree = user.window.browser.sidebar.list
    for name in names:
        (item,) = tree.findItems(name, Qt.MatchFlag.MatchRecursive)
        item.setExpanded(True)
    return tree.viewport(), tree.visualItemRect(item).center()


def test_events_are_cards_under_years_that_a_screen_reader_can_read(user):
    view = user.gallery.view
    assert user.cards() == CARDS
    assert [section.title for section, _ in view.plan.headings] == ["2024", "2022", "2016"]
    card = QAccessible.queryAccessibleInterface(view).child(0)
    assert card.text(QAccessible.Text.Name) == "Rome, 10 August 2024, 8 photos"


def test_a_trip_reads_from_its_first_day_and_is_renamed(newcomer, tmp_path):
    user, home = newcomer, (45.76, 4.84)
    for week in range(30):
        make_album(
            tmp_path / f"home{week}",
            str(datetime(2021, 1, 3, 12) + timedelta(weeks=week)),
            1,
            position=home,
        )
    for day in (3, 4, 5):
        make_album(tmp_path / f"away{day}", f"2021-08-0{day} 12:00", 4, position=(41.9, 12.48))
    user.library.scan([tmp_path])
    user.start()
    assert [event.start.day for event in user.gallery.subjects[:3]] == [3, 4, 5]
    user.tile_menu(0, "Rename the trip…")
    user.answer("Our holiday")
    trip, _ = user.gallery.view.plan.headings[1]
    assert (trip.title, trip.note, trip.count) == ("Our holiday", "3–5 August 2021", 3)


def test_the_scrubber_goes_to_a_year(user):
    page = user.gallery
    offset = page.view.plan.headings[1][1][1]
    spot = QPoint(20, round(page.scrubber.position_of(offset)))
    QTest.mouseClick(page.scrubber, Qt.MouseButton.LeftButton, pos=spot)
    assert page.view.verticalOffset() == offset


def test_what_is_on_screen_follows_the_scroll_bar(user):
    window, pictures = user.window, user.session.pictures
    for offset in (0, 70):
        user.gallery.view.verticalScrollBar().setValue(offset)
        user.rest()
        user.until(lambda: not pictures.pending)
        user.rest()
    on_screen = window.screen().grabWindow(window.winId()).toImage()
    afresh = window.grab().toImage().convertToFormat(on_screen.format())
    column = [(400, y) for y in range(100, 700, 20)]
    assert [on_screen.pixel(*at) for at in column] == [afresh.pixel(*at) for at in column]


def test_the_view_holds_still_when_another_program_changes_the_library(user):
    view = user.gallery.view
    user.select(2)
    view.verticalScrollBar().setValue(view.plan.tiles[1][1])
    rome, paris, _ = user.gallery.subjects
    before = view.visualRect(view.model().index(1))
    user.library.photos.set_date(
        [user.library.photos.of_event(rome.id)[0].id], datetime(2025, 1, 1)
    )
    user.until(lambda: len(user.cards()) == 4)
    assert user.gallery.subjects[2] == paris
    assert (view.visualRect(view.model().index(2)), view.selected_rows()) == (before, [3])


def test_the_keyboard_reaches_a_photo_and_comes_back(user):
    user.press("Home", "Down", "Return")
    assert user.window.event_page.reading.event.place == "Paris"
    user.window.event_page.tabs.setFocus()
    user.press("Right")
    user.gallery.setFocus()
    user.press("Home", "Shift+Right", "Shift+Right")
    assert user.gallery.view.selected_rows() == [0, 1, 2]
    user.press("Esc", "Return", "Right", "Right", "Left")
    viewer = user.window.viewer
    assert user.window.page is viewer
    assert viewer.photos[viewer.position].path.name == "3.jpg"
    user.press("Esc", "Esc")
    assert user.cards()[::2] == ["Rome", "Oslo"]


def test_the_keyboard_opens_the_menu_of_the_marked_card(user):
    user.press("End", "Shift+F10")
    menu = QApplication.activePopupWidget()
    user.choose(menu, "Add to favourites")
    menu.close()
    assert [event.favourite for event in user.gallery.subjects] == [False, False, True]


def test_on_this_day_favourites_and_folders(user):
    user.tile_menu(1, "Add to favourites")
    user.click_tile(0)
    user.photos_tab()
    user.click_tile(3)
    user.press(".", "Ctrl+3")
    event, photo = user.gallery.subjects
    assert (event.place, photo.path.name) == ("Paris", "3.jpg")
    user.click_tile(1)
    assert [each.id for each in user.window.viewer.photos] == [photo.id]
    user.press("Ctrl+2")
    assert "Oslo" in user.cards()
    tree, point = folder_item(user, "albums", "paris")
    QTest.mouseClick(tree, Qt.MouseButton.LeftButton, pos=point)
    user.rest()
    assert user.cards() == ["Paris"]


def test_search_by_words_and_by_meaning(user):
    box = user.window.browser.sidebar.search
    user.press("Ctrl+F")
    assert box.hasFocus()
    user.type(box, "Paris")
    user.until(lambda: [photo.place for photo in user.gallery.subjects] == ["Paris"] * 6)
    ids = [photo.id for photo in user.library.photos.each()][:8]
    user.library.embeddings.store(ids, np.eye(8, dtype=np.float32)[::-1], "fake")
    user.type(box, "boats at sunset")
    user.until(lambda: [photo.id for photo in user.gallery.subjects[:1]] == ids[-1:])
    user.press("Esc")
    assert (user.cards(), box.text()) == (CARDS, "")


def test_rename_merge_and_undo(user):
    user.tile_menu(1, "Rename event…")
    user.answer("Spring & <i>all</i>")
    assert user.cards()[1] == "Spring & <i>all</i>"
    user.select(0, 1)
    user.click("Merge")
    assert counts(user) == [14, 6]
    user.click("Undo")
    assert (counts(user), user.cards()) == ([8, 6, 6], ["Rome", "Spring & <i>all</i>", "Oslo"])
    user.press("Ctrl+Z")
    assert user.cards() == CARDS


def test_split_and_undo(user):
    user.click_tile(0)
    user.photos_tab()
    user.tile_menu(5, "Start a new event here")
    user.press("Ctrl+1")
    assert counts(user) == [3, 5, 6, 6]
    user.press("Ctrl+Z")
    assert counts(user) == [8, 6, 6]


def test_a_date_and_a_place_are_corrected_and_undone(user):
    user.tile_menu(0, "Change date…")
    user.dialog.findChild(TimeField).setDate(QDate(1999, 5, 6))
    user.click("Change")
    assert user.gallery.subjects[2].start == datetime(1999, 5, 6, 9)
    user.tile_menu(2, "Change place…")
    user.answer("Trastevere")
    assert user.cards() == ["Paris", "Oslo", "Trastevere"]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.cards() == CARDS


def test_undoing_a_second_change_of_date_keeps_the_event_whole(user):
    user.library.events.rename(user.gallery.subjects[0].id, "Honeymoon")
    seen = []
    for row, year in ((0, 1999), (2, 2005)):
        user.tile_menu(row, "Change date…")
        user.dialog.findChild(TimeField).setDate(QDate(year, 5, 6))
        user.click("Change")
        seen.append(user.gallery.subjects)
    user.press("Ctrl+Z")
    assert user.gallery.subjects == seen[0] != seen[1]


def test_typing_on_in_search_does_not_throw_a_download_away(user, worker):
    worker.held = True
    user.library.embeddings.store([user.gallery.subjects[0].cover_id], np.eye(1, 8), "fake")
    user.type(search := user.window.browser.sidebar.search, "boats", then=None)
    user.until(lambda: worker.queue)
    worker.notify(m.Downloading(first := worker.next, "model", 5, 10))
    user.type(search, "Paris", then=None)
    user.until(lambda: len(user.gallery.subjects) == 6)
    assert first in worker.queue
    worker.run()
    user.rest()
    assert len(user.gallery.subjects) == 6


def test_a_change_in_the_folders_leaves_a_half_typed_search(user):
    sidebar = user.window.browser.sidebar
    user.window.go(user.library.folders.roots()[0].path)
    user.rest()
    sidebar._typing.setInterval(60_000)
    user.type(sidebar.search, "boa", then=None)
    user.library.hiding.hide_photos([user.gallery.subjects[0].cover_id])
    user.session.desk.changed.emit(True)
    user.rest()
    assert sidebar.search.text() == "boa"


def test_hidden_things_are_listed_and_come_back(user):
    user.press("Home", "Del")
    user.right_click(*folder_item(user, "albums", "paris"), "Hide this folder")
    user.press("Ctrl+1")
    assert user.cards() == ["Oslo"]
    user.press("Ctrl+4")
    assert len(user.gallery.subjects) == 14
    user.click(f"Show {user.library.hiding.rules()[0].folder} again")
    user.gallery.setFocus()
    user.press("Ctrl+A")
    user.click("Show again")
    assert user.gallery.note.isVisible()

    user.click("Hide a range of dates…")
    user.dialog.findChildren(TimeField)[0].setDate(QDate(2020, 1, 1))
    user.click("Hide", user.dialog)
    user.press("Ctrl+1")
    assert user.cards() == ["Oslo"]
    user.press("Ctrl+Z")
    assert user.cards() == CARDS


def test_a_hidden_photo_takes_its_sentence_off_the_page(reader):
    sentence = reader.story()[1]
    reader.plate(0).click()
    reader.press("Del", "Esc")
    assert sentence not in reader.story()


def test_removing_a_folder_keeps_edited_stories(reader):
    reader.type(reader.spread.title, "Mine")
    reader.press("Ctrl+,")
    reader.click("Remove albums")
    reader.click("Remove", reader.dialog)
    assert reader.window.page is reader.window.welcome
    reader.press("Ctrl+,")
    assert "1 story of yours" in reader.texts()


def test_erasing_a_folder_is_a_separate_choice(reader, albums):
    reader.type(reader.spread.title, "Mine")
    reader.press("Ctrl+1")
    reader.right_click(*folder_item(reader, "albums"), "Remove from the library…")
    reader.dialog.findChild(QCheckBox).click()
    reader.click("Remove and erase")
    assert reader.library.stories.kept_ids() == []
    assert (albums / "rome" / "0.jpg").exists()
