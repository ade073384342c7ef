"""Nothing is lost to kill -9, a full disk or another process, and nobody else can read it."""

import errno
import sqlite3
import stat
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from desktop.library import Library
from desktop.library.scanning import thumbnailing
from engine.errors import AlbumtaleError
from tests.albums import grouping, make_album, words

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and limits")

PRELUDE = """
import os, sys
from pathlib import Path
from types import SimpleNamespace
from desktop.library import Library
library = Library.open(Path(sys.argv[1]))
"""
# Prints each number once its edit is saved. The title and the sentence change together.
EDITOR = """
story, photo, count = map(int, sys.argv[2:])
for number in range(count):
    library.stories.edit(story, f"{photo}:{number}", {photo: f"{photo}:{number}"})
    print(number, flush=True)
"""


@contextmanager
def process(script, home, *arguments):
    command = [sys.executable, "-c", PRELUDE + script, *map(str, (home, *arguments))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child
        finally:
            child.kill()


def test_kill_9_while_editing_keeps_every_saved_edit_whole(library, story):
    photo = story.sentences[0].photo.id
    for delay in (0, 0.003, 0.011):
        with process(EDITOR, library.home, story.id, photo, 10**6) as editor:
            saved = [editor.stdout.readline() for _ in range(3)]
            time.sleep(delay)
            editor.kill()
            last = int([*saved, *editor.stdout][-1])
        with Library.open(library.home) as after:
            title, first, second, *_ = words(after.stories.get(story.id))
            assert title == first and title in (f"{photo}:{last}", f"{photo}:{last + 1}")
            assert second == "My own words." and after.health().problems == ()
            assert after.stories.versions(story.id)[0].title == title


@posix
def test_kill_9_at_every_commit_of_a_scan(library, story, root, tmp_path):
    """Each child dies in its next transaction, with the work done and not yet committed."""
    (root / "walk").rename(root / "renamed")
    make_album(root / "new", "2022-01-01 10:00", prefix="q")
    script = """
import shutil, signal
from desktop.library.scanning import pipeline
library.close()
for fatal in range(100):
    home = shutil.copytree(sys.argv[1], Path(sys.argv[2], str(fatal)))
    if child := os.fork():
        if os.waitpid(child, 0)[1] == 0:
            break
        continue
    library, commits = Library.open(home), iter(range(1000))
    def trace(sql):
        if sql == "COMMIT" and next(commits) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)
    library._store.db.conn.set_trace_callback(trace)
    library.scan()
    os._exit(0)
"""
    with process(script, library.home, tmp_path / "killed") as parent:
        assert parent.wait(120) == 0
    library.scan()
    homes = list((tmp_path / "killed").iterdir())
    assert len(homes) > 6
    for home in homes:
        with Library.open(home) as after:
            assert words(after.stories.get(story.id)) == words(story)
            after.scan()
            assert grouping(after) == grouping(library) and after.health().problems == ()
            assert after.stories.ids() == [story.id] and len(after.streams.unwritten()) == 1
            assert all(photo.thumbnail.exists() for photo in after.photos.each())


def test_two_editors_and_two_scans_at_once(library, story, root):
    for month in range(1, 5):
        make_album(root / str(month), f"2022-0{month}-01 10:00", count=10)
    one, other = (story.sentences[index].photo.id for index in (0, 4))
    with (
        process(EDITOR, library.home, story.id, one, 40) as first,
        process(EDITOR, library.home, story.id, other, 40) as second,
        process("print(flush=True); library.scan()", library.home) as scanner,
    ):
        scanner.stdout.readline()
        library.scan()
        assert [child.wait(60) for child in (first, second, scanner)] == [0, 0, 0]
    _, start, own, _, _, end = words(library.stories.get(story.id))
    assert (start, own, end) == (f"{one}:39", "My own words.", f"{other}:39")
    titles = {version.title for version in library.stories.versions(story.id)}
    assert titles >= {f"{photo}:{number}" for photo in (one, other) for number in range(40)}
    assert [len(event) for event in grouping(library)] == [5, 10, 10, 10, 10]


def test_several_processes_create_one_library(tmp_path):
    script = "library.settings.set(sys.argv[2], 1)"
    home = tmp_path / "new"
    assert not Library.exists(home) and not home.exists()
    with process(script, home, "a") as first, process(script, home, "b") as second:
        assert (first.wait(60), second.wait(60)) == (0, 0)
    with Library.open(home) as library:
        assert Library.exists(home)
        assert library.settings.get("a") == library.settings.get("b") == 1


def test_another_connections_change_is_noticed(library, story):
    before = library.changes()
    with Library.open(library.home) as other:
        other.stories.edit(story.id, title="New")
    assert library.changes() != before


@contextmanager
def no_room_in_database(library):
    store = library._store
    store.value(f"PRAGMA max_page_count = {store.value('PRAGMA page_count')}")
    yield
    store.value("PRAGMA max_page_count = 1000000")


@contextmanager
def no_room_in_any_file(library):
    """The system refuses to write past a file's first bytes, as it would on a full disk."""
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "full_disk", [no_room_in_database, pytest.param(no_room_in_any_file, marks=posix)]
)
def test_a_full_disk_refuses_the_change_and_keeps_the_rest(library, story, root, full_disk):
    make_album(root / "new", "2022-01-01 10:00", count=60, caption="long " * 200)
    long_words = {line.photo.id: "word " * 3000 for line in story.sentences}
    with full_disk(library):
        with pytest.raises(AlbumtaleError, match="is full"):
            library.stories.edit(story.id, "New", long_words)
        with pytest.raises(AlbumtaleError, match="is full"):
            library.scan()
        assert library.stories.get(story.id) == story
    assert library.scan().photos == 65 and library.health().problems == ()
    assert library.stories.get(story.id) == story


@posix
def test_a_full_disk_leaves_the_last_backup_as_it_was(library, story, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    library.backups.save(path := folder / "backup.json")
    before = path.read_bytes()
    with no_room_in_any_file(library), pytest.raises(AlbumtaleError, match="Cannot write"):
        library.backups.save(path, overwrite=True)
    assert list(folder.iterdir()) == [path] and path.read_bytes() == before


def test_room_is_kept_for_opening_on_a_full_disk(library, monkeypatch):
    reserve = library.folder / "library.db-reserve"
    assert reserve.stat().st_size > 100_000
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    Library.open(library.home).close()
    assert not reserve.exists()


def test_no_room_for_thumbnails_is_not_blamed_on_the_photos(library, root, walk, monkeypatch):
    def full(source, target):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(AlbumtaleError, match="No space left"):
        patch.setattr(thumbnailing, "make_thumbnail", full)
        library.scan([root])
    assert library.scan().photos == 5 and library.folders.skipped() == []


@posix
def test_only_the_owner_can_read_it_even_in_a_shared_folder(root, walk, tmp_path):
    (home := tmp_path / "shared").mkdir(0o755)
    (home / "notes.txt").touch(0o600)
    with Library.open(home) as library:
        library.scan([root])
        library.hiding.hide_path(walk[0])
        library.scan()
        library.backups.save(home / "backup.json")
        assert {"library.db-wal", "thumbnails", "backups"} < {path.name for path in home.iterdir()}
        assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in home.iterdir())


def test_a_file_that_is_no_library_is_refused_untouched(tmp_path):
    path = Path(tmp_path, "library.db")
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE songs (title)")
    for content, cause in [(path.read_bytes(), "not an Albumtale"), (b"junk" * 999, "damaged")]:
        path.write_bytes(content)
        with pytest.raises(AlbumtaleError, match=cause):
            Library.open(tmp_path)
        assert path.read_bytes() == content
