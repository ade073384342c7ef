import threading

import pytest
from PIL import Image
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import QApplication, QListWidget, QToolButton, QWidget

import engine.photo
from desktop.ui.app import open_window
from desktop.ui.gallery.sheet import picture_of
from desktop.ui.look import theme
from desktop.ui.services.pictures import Picture
from tests.pictures import make_photo


def test_settings_show_folders_device_models_and_skipped_files(user, albums):
    user.press("Ctrl+,")
    user.until(lambda: "siglip2" in user.texts())
    for fact in (str(albums), "20 photos", "Test CPU", "No GPU was found.", "cannot use your card"):
        assert fact in user.texts()
    assert "broken.jpg" in user.window.browser.page.findChild(QListWidget).item(0).text()


def test_the_theme_and_the_window_are_remembered(user):
    user.menu("View", "Appearance", "Dark")
    user.window.showMaximized()
    user.quit()
    theme.Theme("light")
    user.window = open_window(user.library, user.worker)
    user.session = user.window.session
    assert user.window.isMaximized()
    assert user.window.grab().toImage().pixelColor(600, 3) == QColor(theme.DARK["paper"])


def test_the_theme_follows_the_system(qapp):
    following = theme.Theme("system")
    for scheme, colours in ((Qt.ColorScheme.Dark, theme.DARK), (Qt.ColorScheme.Light, theme.LIGHT)):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        assert theme.colour(theme.PAPER) == QColor(colours["paper"])
    following.deleteLater()


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_enough_contrast(colours):
    def light(name):
        channels = QColor(colours[name]).getRgbF()[:3]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    pairs = [(a, b) for a in ("ink", "muted", "accent") for b in ("paper", "card", "well")]
    for pair in [*pairs, ("on_accent", "accent")]:
        assert max(map(light, pair)) / min(map(light, pair)) >= 4.5, pair


def test_everything_that_takes_the_keyboard_has_a_name(reader):
    reader.plate(0).click()
    reader.press("Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+,")
    nameless = [
        widget
        for widget in reader.window.findChildren(QWidget)
        if widget.window() is reader.window
        and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not (widget.focusProxy() or isinstance(widget, QToolButton))
        and not QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
    ]
    assert nameless == []


def test_tab_goes_through_the_story_in_reading_order(reader):
    reader.spread.title.setFocus()
    visited = []
    for _ in range(4):
        reader.press("Tab")
        visited.append(QApplication.focusWidget())
    assert visited == [reader.plate(0), reader.sentence(0), reader.plate(1), reader.sentence(1)]


def test_pictures_are_decoded_off_the_thread_at_the_size_shown(newcomer, tmp_path, monkeypatch):
    decoded, load = [], engine.photo.load_photo

    def spy(path, longest=None):
        decoded.append((path.name, threading.current_thread()))
        return load(path, longest)

    make_photo(
        tmp_path / "large.jpg",
        "2020-01-01T10:00:00",
        image=Image.new("RGB", (1800, 1200), (200, 90, 20)),
    )
    newcomer.library.scan([tmp_path])
    (photo,) = newcomer.library.photos.each()
    photo.thumbnail.unlink()
    monkeypatch.setattr(engine.photo, "load_photo", spy)
    user = newcomer.start()
    user.session.photos_wanted.emit([photo], 0)
    pictures, size = user.session.pictures, QSize(900, 600)
    user.until(lambda: "large.jpg" in dict(decoded))
    user.until(lambda: pictures.get(picture_of(photo), size, user.window) and not pictures.pending)
    assert pictures.get(picture_of(photo), size, user.window).size() == size
    corner = pictures.get(picture_of(photo), size, user.window).toImage().pixelColor(899, 599)
    assert corner.getRgb() == pytest.approx((200, 90, 20, 255), abs=3)
    assert threading.main_thread() not in [thread for _, thread in decoded]

    gone = Picture(999, tmp_path / "gone.jpg")
    user.until(lambda: pictures.get(gone, size, user.window) is None and not pictures.pending)


def test_a_backup_is_made_and_restored(reader, tmp_path):
    reader.type(reader.spread.title, "Mine")
    for command in ("Back up your work…", "Restore a backup…"):
        reader.menu("File", command)
        reader.pick_file(tmp_path / "work.backup")
    assert reader.message == "Restored 1 story."


@pytest.mark.parametrize(
    "item, words", [("Keyboard shortcuts", "Another take"), ("About Albumtale", "MIT")]
)
def test_help(user, item, words):
    user.menu("Help", item)
    assert words in user.texts(user.dialog)
