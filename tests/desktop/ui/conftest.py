import shutil
from datetime import date, datetime, timedelta

import pytest

from desktop.library import Library
from tests.desktop.ui.fake_worker import FakeWorker
from tests.desktop.ui.user import User
from tests.pictures import make_photo

ROME, PARIS, OSLO = (41.9, 12.48), (48.86, 2.35), (59.91, 10.75)
TODAY = date.today()
OUTINGS = {
    "rome": (datetime(2024, 8, 10, 9), ROME, 8),
    "paris": (datetime(2022, 4, 2, 14), PARIS, 6),
    "oslo": (datetime(2016, TODAY.month, TODAY.day, 11), OSLO, 6),
}


@pytest.fixture(scope="session")
def albums(tmp_path_factory):
    """Three outings and a broken file, and beside them a library that has scanned them."""
    root = tmp_path_factory.mktemp("window").resolve()
    for name, (start, position, count) in OUTINGS.items():
        for n in range(count):
            path, taken = root / "albums" / name / f"{n}.jpg", start + timedelta(minutes=5 * n)
            make_photo(path, taken, position=position, seed=start.year * 10 + n)
    (root / "albums" / "broken.jpg").write_bytes(b"not a picture")
    with Library.open(root / "library") as library:
        library.scan([root / "albums"])
    return root / "albums"


@pytest.fixture
def worker():
    return FakeWorker()


@pytest.fixture
def newcomer(qtbot, library_home, worker):
    """Has not started the window yet. Its scans are real."""
    user = User(qtbot, library_home, worker)
    yield user
    user.quit()
    user.library.close()


@pytest.fixture
def user(albums, library_home, request, monkeypatch):
    """Looks at the timeline of `albums`, without the second that each rescan would take."""
    shutil.copytree(albums.parent / "library", library_home)
    monkeypatch.setattr("desktop.ui.session.Session.scan", lambda *_: None)
    return request.getfixturevalue("newcomer").start()


@pytest.fixture
def reader(user):
    """Has opened Rome, and its story is written."""
    user.click_tile(0)
    user.until(lambda: all(user.story()))
    return user
