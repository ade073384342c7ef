"""Libraries and backups that a release has written must open in every later one.

The files beside this test are never made again: a new version adds its own.
"""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from desktop.library import Library, schema
from engine.errors import AlbumtaleError
from tests.albums import words

HERE = Path(__file__).parent
WORDS = ["Harbour day", "Take 1.", "My own words, café 東京.", "Take 3.", "Take 4."]


def load(sql, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(sql.read_text(encoding="utf-8"))


@pytest.fixture
def old_home(tmp_path):
    (home := tmp_path / "old").mkdir()
    load(HERE / "version_1.sql", home / "library.db")
    return home


@pytest.fixture
def old_photos(root):
    """The very bytes that the stored library was made from, in another place."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((HERE / "version_1_pictures.sql").read_text(encoding="utf-8"))
        for name, content in database.execute("SELECT * FROM pictures"):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
    return root


def check_the_users_work(library):
    (story,) = library.stories.each()
    assert words(story) == WORDS and story.edited and story.approved
    assert [version.title for version in library.stories.versions(story.id)] == [
        "Harbour day",
        "Take title",
    ]
    assert library.hints.for_stream(story.id) == "a windy day; At the harbour; with Ana"
    assert [photo.path.name for photo in library.photos.favourites()] == ["p00.jpg"]
    assert {photo.path.name for photo in library.photos.hidden()} == {"p04.jpg", "secret.jpg"}
    harbour, scan = library.events.timeline()
    assert (harbour.name, harbour.place) == ("At the harbour", "Rome")
    assert (scan.start, scan.place) == (datetime(1919, 3, 1), "Grandma's")
    assert [photo.path.name for photo in library.search("own cafe")] == ["p01.jpg"]
    assert library.settings.get("voice") == "I" and library.health().problems == ()


def test_a_version_1_library_opens_and_recognises_its_photos(old_home, old_photos):
    with Library.open(old_home) as library:
        check_the_users_work(library)
        assert library.embeddings.missing("model") == []
        assert library.scan([old_photos]).added == 0
        assert all(photo.path.is_relative_to(old_photos) for photo in library.photos.each())
        check_the_users_work(library)
        assert library.embeddings.missing("model") == []


def test_a_format_1_backup_restores(library, old_photos):
    library.scan([old_photos])
    assert library.backups.restore(HERE / "backup_1.json").waiting == 0
    check_the_users_work(library)


def test_an_old_library_ends_with_the_schema_of_a_new_one(library, old_home):
    """Fails if a released step is edited, instead of a new one being added."""
    sql = "SELECT name, sql FROM sqlite_master WHERE name NOT LIKE 'words_%'"
    with Library.open(old_home) as old:
        assert old._store.mapping(sql) == library._store.mapping(sql)


@pytest.fixture
def next_step(tmp_path, monkeypatch):
    monkeypatch.setattr(schema, "STEPS", [*schema.STEPS, tmp_path / "next.sql"])
    return schema.STEPS[-1]


def test_a_migration_copies_the_library_first(old_home, next_step, tmp_path):
    next_step.write_text("UPDATE streams SET title = 'Migrated';")
    with Library.open(old_home) as library:
        assert [story.title for story in library.stories.each()] == ["Migrated"]
        assert library.health().schema == len(schema.STEPS)
    with closing(sqlite3.connect(old_home / "backups" / "library-version-1.db")) as copy:
        assert copy.execute("SELECT title FROM streams").fetchall() == [("Harbour day",)]


def test_a_failed_migration_changes_nothing(old_home, next_step):
    next_step.write_text("DELETE FROM lines; SELECT no_such_column;")
    with pytest.raises(sqlite3.OperationalError):
        Library.open(old_home)
    next_step.write_text("SELECT 1;")
    with Library.open(old_home) as library:
        check_the_users_work(library)


def test_a_newer_library_is_refused_untouched(old_home):
    with closing(sqlite3.connect(path := old_home / "library.db")) as database:
        database.execute("PRAGMA user_version = 999")
    before = path.read_bytes()
    with pytest.raises(AlbumtaleError, match="newer Albumtale"):
        Library.open(old_home)
    assert path.read_bytes() == before
