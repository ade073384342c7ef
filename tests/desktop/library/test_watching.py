import queue
from contextlib import closing

import pytest

from desktop.library import Library, watching
from desktop.library.watching import FolderWatcher
from tests.pictures import make_photo


@pytest.fixture
def changes(root, walk):
    (root / "library").mkdir()
    calls = queue.Queue()
    watcher = FolderWatcher([root], calls.put, ignore=[root / "library"], quiet_seconds=0.05)
    with closing(watcher):
        assert watcher.ready.wait(10)
        yield calls


def test_a_new_photo_is_reported(changes, root):
    make_photo(root / "walk" / "new.jpg")
    assert changes.get(timeout=10) == [root]


def test_a_scan_and_other_files_are_not_changes(changes, root):
    with Library.open(root / "library") as library:
        library.scan([root])
    (root / "notes.txt").write_text("hello")
    with pytest.raises(queue.Empty):
        changes.get(timeout=0.3)


def test_a_drive_that_goes_and_comes_back(changes, root):
    away = root.rename(root.with_name("away"))
    assert changes.get(timeout=10) == [root]
    away.rename(root)
    assert changes.get(timeout=10) == [root]
    make_photo(root / "new.jpg")
    assert changes.get(timeout=10) == [root]


def test_changes_in_one_folder_do_not_put_off_the_rescan_of_another(root, walk, monkeypatch):
    monkeypatch.setattr(watching, "_RESCAN_SECONDS", 0.5)
    (silent := root.with_name("network")).mkdir()
    calls, reported = queue.Queue(), set()
    with closing(FolderWatcher([root, silent], calls.put, quiet_seconds=0.05)) as watcher:
        assert watcher.ready.wait(10)
        for number in range(40):
            make_photo(root / f"{number}.jpg")
            reported.update(calls.get(timeout=10))
            if silent in reported:
                break
    assert silent in reported
