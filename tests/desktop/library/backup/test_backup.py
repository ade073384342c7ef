import json
import shutil
from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop.library import Library
from desktop.library.backup import rotation
from engine.errors import AlbumtaleError
from tests.albums import grouping, ids_by_name, make_album, words, write, write_all
from tests.pictures import make_photo, retag


def users_work(library):
    """All that a backup must carry, without ids or paths."""
    return {
        "stories": [
            (
                words(story),
                [(line.photo.taken, line.own) for line in story.sentences],
                (story.edited, story.approved, library.hints.for_stream(story.id)),
                [(v.saved, v.title, v.sentences) for v in library.stories.versions(story.id)],
            )
            for story in library.stories.each()
        ],
        "photos": [
            (p.taken, p.place, p.favourite, p.hidden, library.hints.get("photo", p.id))
            for p in library.photos.each()
        ],
        "events": [(e.name, e.favourite, e.photo_count) for e in library.events.timeline()],
        "unwritten": len(library.streams.unwritten()),
        "voice": library.settings.get("voice"),
    }


@pytest.fixture
def backup(library, story, root, tmp_path):
    make_album(root / "party", "2021-08-01 20:00", count=8, prefix="q")
    make_album(root / "private", "2021-09-01 10:00", count=2, prefix="r")
    make_album(root / "sad", "2021-10-01 10:00", count=2, prefix="s")
    make_album(root / "plain", "2021-11-01 10:00", prefix="t")
    library.scan()
    named = ids_by_name(library)
    party = library.events.of_photo(named["q00.jpg"])
    library.events.rename(library.events.split(party.id, named["q04.jpg"]), "Afterwards")
    library.events.set_favourite(party.id, True)
    library.photos.set_favourite([named["q01.jpg"]], True)
    library.photos.set_place([named["q02.jpg"]], "Grandma's")
    library.photos.set_date([named["p04.jpg"]], datetime(1999, 1, 1))
    library.hiding.hide_path(root / "private")
    library.hiding.hide_dates(date(2021, 10, 1), date(2021, 10, 1))
    library.hiding.unhide_photos([named["s01.jpg"]])
    library.hiding.hide_photos([named["p00.jpg"]])
    library.hints.set("folder", root / "party", "Ana turns six")
    library.hints.set("photo", named["q03.jpg"], "the cake")
    library.hints.set("story", story.id, "a windy day")
    library.streams.create([named["q07.jpg"], named["p01.jpg"]])
    write_all(library)
    library.stories.edit(story.id, title="Café 東京 🎉")
    library.stories.approve(story.id)
    library.settings.set("voice", "I")
    library.backups.save(tmp_path / "backup.json")
    return tmp_path / "backup.json"


@pytest.fixture
def new(tmp_path):
    with Library.open(tmp_path / "new") as opened:
        yield opened


@pytest.mark.parametrize("order", ["scan, restore", "restore, scan", "scan, write, restore"])
def test_everything_reaches_a_new_library_with_the_photos_elsewhere(
    library, backup, new, root, order
):
    expected = users_work(library)
    elsewhere = root.rename(root.with_name("Moved"))
    (elsewhere / "walk" / "p01.jpg").rename(elsewhere / "renamed.jpg")
    retag(elsewhere / "renamed.jpg", rating=3)
    for step in order.split(", "):
        if step == "scan":
            new.scan([elsewhere])
        elif step == "write":
            write_all(new)
        else:
            new.backups.restore(backup)
    found = users_work(new)
    if "write" in order:  # a writer's newer stories stay, except where the user had a hand
        del expected["stories"][2:], found["stories"][2:]
    assert found == expected
    make_photo(elsewhere / "private" / "later.jpg", "2022-01-01 10:00")
    assert new.scan().photos == library.photos.count()


def test_restoring_twice_or_into_the_same_library_changes_nothing(library, backup, new):
    expected, groups = users_work(library), grouping(library)
    for target in (new, new, library):
        target.backups.restore(backup)
        target.scan()
        assert users_work(target) == expected and grouping(target) == groups


def test_an_old_backup_does_not_undo_newer_words(library, story, backup):
    library.stories.edit(story.id, title="Newer")
    library.backups.restore(backup)
    assert library.stories.get(story.id).title == "Newer"


def test_an_old_backup_brings_back_a_deleted_story_and_unhides_nothing(library, story, backup):
    library.streams.delete(story.id)
    library.hiding.hide_dates(date(2021, 10, 1), date(2021, 10, 1))  # ends the exception
    hidden = library.photos.hidden()
    library.backups.restore(backup)
    assert library.stories.find(story.id) and library.photos.hidden() == hidden


def test_words_written_in_both_libraries_are_all_kept(library, story, root, new, tmp_path):
    library.stories.edit(story.id, title="Old title")
    library.backups.save(tmp_path / "backup.json")
    new.scan([root])
    write(new, twin := new.streams.unwritten()[0])
    new.stories.edit(twin, title="New title")
    for _ in range(2):
        new.backups.restore(tmp_path / "backup.json")
        (merged,) = new.stories.each()
        assert (merged.title, merged.sentences[1].text) == ("New title", "My own words.")
        assert "Old title" in [version.title for version in new.stories.versions(twin)]


def test_a_backup_is_not_overwritten_unasked(library, backup):
    for path, overwrite in [(backup, False), (library.folder / "library.db", True)]:
        before = path.read_bytes()
        with pytest.raises(AlbumtaleError):
            library.backups.save(path, overwrite)
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b"\xff\xd8\xff", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b"[]", "not an Albumtale backup"),
        (b'{"kind": "albumtale-backup", "format": 99}', "newer Albumtale"),
        (b'{"kind": "albumtale-backup", "format": 1}', "lacks 'photos'"),
    ],
    ids=range(6),
)
def test_other_files_are_refused(new, tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(AlbumtaleError, match=cause):
        new.backups.restore(tmp_path / "file")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_backup_saved_again_by_an_editor(library, backup, new, encoding):
    text = json.dumps(json.loads(backup.read_bytes()), indent=2, ensure_ascii=False)
    backup.write_text(text, encoding, newline="\r\n")
    new.backups.restore(backup)
    new.scan()
    assert users_work(new) == users_work(library)


def test_a_damaged_backup_is_restored_whole_or_not_at_all(backup, tmp_path_factory):
    original = backup.read_bytes()

    @given(st.data())
    def check(data):
        parent = document = json.loads(original)
        while True:
            keys = sorted(parent) if isinstance(parent, dict) else range(len(parent))
            key = data.draw(st.sampled_from(keys))
            if not (parent[key] and isinstance(parent[key], dict | list)):
                break
            parent = parent[key]
        parent[key] = data.draw(st.sampled_from([None, "x", -1, 1e300, 2**70, [], {}, "\ud800"]))
        backup.write_text(json.dumps(document))
        with Library.open(tmp_path_factory.mktemp("library")) as library:
            before = library.changes()
            try:
                library.backups.restore(backup)
            except AlbumtaleError:
                assert library.changes() == before and library.hiding.rules() == []
            else:
                assert library.health().problems == () and len(library.hiding.rules()) >= 2

    check()


def test_a_few_copies_are_kept_by_themselves(library, story, root, monkeypatch, tmp_path):
    for day in range(1, 11):
        monkeypatch.setattr(
            rotation, "date", type("Day", (), {"today": lambda d=day: date(2030, 1, d)})
        )
        with Library.open(library.home) as session:
            session.stories.edit(story.id, title=f"Day {day}")
    copies = sorted((library.folder / "backups").iterdir())
    assert [copy.name[8:10] for copy in copies] == [f"{day:02}" for day in range(4, 11)]

    # A library that starts afresh beside them leaves them alone, and can restore the newest.
    shutil.copytree(library.folder / "backups", tmp_path / "new" / "backups")
    with Library.open(tmp_path / "new") as new:
        new.scan([root])
        new.backups.restore(copies[-1])
        assert [found.title for found in new.stories.each()] == ["Day 10"]
    assert len(list((tmp_path / "new" / "backups").iterdir())) == 8


def test_backups_restored_one_after_another_end_with_the_latest_edit(library, story, new, tmp_path):
    for title in ("First", "Second", "Third"):
        library.stories.edit(story.id, title=title)
        library.backups.save(tmp_path / title)
    for title in ("First", "Second", "Third"):
        new.backups.restore(tmp_path / title)
        assert [found.title for found in new.stories.each(with_deleted=True)] == [title]


def test_a_photo_that_only_an_earlier_version_has_is_backed_up(library, story, root, new, tmp_path):
    make_photo(root / "extra.jpg", "2020-01-01 10:00")
    library.scan()
    library.backups.save(file := tmp_path / "backup.json")
    new.backups.restore(file)
    new.scan()
    extra = ids_by_name(library)["extra.jpg"]
    library.streams.set_photos(story.id, [*library.streams.get(story.id).photo_ids, extra])
    library.stories.edit(story.id, sentences={extra: "One more."})
    library.backups.save(file, overwrite=True)
    new.stories.edit(new.stories.ids()[0], title="Later")
    new.backups.restore(file)
    new.backups.save(file, overwrite=True)
    with Library.open(tmp_path / "third") as third:
        third.backups.restore(file)
        (story_id,) = third.stories.ids(with_deleted=True)
        assert any("One more." in old.sentences for old in third.stories.versions(story_id))


def test_a_restored_date_is_hidden_by_the_rules_here(library, story, root, new, tmp_path):
    library.photos.set_date([story.sentences[0].photo.id], datetime(1999, 1, 1))
    library.backups.save(tmp_path / "backup.json")
    new.scan([root])
    new.hiding.hide_dates(date(1999, 1, 1), date(1999, 1, 1))
    new.backups.restore(tmp_path / "backup.json")
    assert [photo.path.name for photo in new.photos.hidden()] == ["p00.jpg"]


def test_a_backup_that_0_1_0_made_of_two_merged_histories_restores(library, tmp_path):
    """One of its versions has a sentence for a photo that the file does not list."""
    merged = Path(__file__).parents[1] / "schema" / "backup_1_merged.json"
    for _ in range(2):
        assert library.backups.restore(merged).waiting == 5
    library.backups.save(again := tmp_path / "again.json")
    assert library._store.value("SELECT count(*) FROM photos") == 6
    with Library.open(tmp_path / "third") as third:
        assert third.backups.restore(again).waiting == 5
        for each in (library, third):
            (story,) = each.stories.each(with_deleted=True)
            assert story.title == "Later" and "My own words." in words(story)
            old = next(v for v in each.stories.versions(story.id) if "One more." in v.sentences)
            each.stories.revert(story.id, old.id)
            assert "One more." in words(each.stories.get(story.id, with_deleted=True))
            assert each.health().problems == ()
            each.folders.forget(story.sentences[0].photo.path.parent)
            assert each.stories.ids(with_deleted=True) == []
