import errno
import os
import re
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from desktop.export import pictures
from desktop.export.chapter import one_line
from desktop.export.exporting import export
from desktop.export.formats import FORMATS, Options
from desktop.export.names import UniqueNames, safe_name
from engine.errors import AlbumtaleError
from tests.pictures import make_photo


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_nothing_is_replaced_unless_asked(cli, library, out):
    (target := out / "a.txt").write_text("mine")
    assert "already exists" in cli.error("export", "--out", target)
    assert target.read_text() == "mine"
    cli.json("export", "--out", target, "--force")
    assert "Day in Rome" in target.read_text("utf-8")
    assert list(out.iterdir()) == [target]


def test_one_name_that_is_taken_stops_a_whole_split_export(cli, library, out):
    (out / "2024-04-02 Day in Paris.txt").write_text("mine")
    before = everything_in(out)
    assert "already exists" in cli.error("export", "--format", "txt", "--split", "--out", out)
    assert everything_in(out) == before


def test_a_file_that_appears_during_the_export_is_kept(library, out):
    def meanwhile(done, total):
        (out / "a.txt").write_text("mine")

    with pytest.raises(AlbumtaleError, match="already exists"):
        export(library, library.stories.ids(), out / "a.txt", Options("txt"), on_progress=meanwhile)
    assert everything_in(out) == {out / "a.txt": b"mine"}


@pytest.mark.parametrize("inside", ["a.txt", "Rome/new/a.txt", "Rome/0.jpg", "../photos", "."])
def test_photo_folders_are_never_written_in(cli, library, photos, inside):
    before = everything_in(photos)
    line = cli.error("export", "--format", "md", "--force", "--out", photos / inside)
    assert "photo folders" in line
    assert everything_in(photos) == before


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_nor_through_a_link(cli, library, photos, out):
    (out / "link").symlink_to(photos / "Rome")
    (out / "a-pictures").symlink_to(photos / "Paris")
    before = everything_in(photos)
    assert "photo folders" in cli.error("export", "--out", out / "link" / "a.txt")
    assert "photo folders" in cli.error("export", "--out", out / "a.md")
    assert everything_in(photos) == before


@pytest.mark.parametrize("name", ["elsewhere.jpg", "misnamed.txt"])
def test_force_never_replaces_a_photo(cli, library, out, name):
    photo = make_photo(out / "p.jpg").rename(out / name)
    before = photo.read_bytes()
    assert "is a photo" in cli.error("export", "--format", "txt", "--force", "--out", photo)
    assert photo.read_bytes() == before


def test_force_never_replaces_the_library(cli, library):
    database = library.folder / "library.db"
    assert "library itself" in cli.error("export", "--format", "txt", "--force", "--out", database)


def test_replaced_markdown_drops_a_hidden_picture_but_not_a_stranger(cli, library, rome, out):
    cli.json("export", rome.id, "--out", out / "a.md")
    stranger = make_photo(out / "a-pictures" / "001-01-00000000.jpg")
    library.hiding.hide_photos([rome.sentences[0].photo.id])
    cli.json("export", rome.id, "--out", out / "a.md", "--force")
    linked = {out / link for link in re.findall(r"\]\((.+)\)", (out / "a.md").read_text("utf-8"))}
    assert len(linked) == 4
    assert set((out / "a-pictures").iterdir()) == linked | {stranger}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("split", [False, True])
def test_an_interrupted_export_leaves_nothing(library, out, name, split):
    seen = []

    def interrupt(done, total):
        seen.append((done, total))
        if done == 2:
            raise KeyboardInterrupt

    options = Options(name, split=split)
    with pytest.raises(KeyboardInterrupt):
        export(library, library.stories.ids(), out / "new" / "a", options, on_progress=interrupt)
    assert sorted(set(seen)) == [(0, 2), (1, 2), (2, 2)]
    assert not everything_in(out)


def test_a_full_disk_keeps_the_earlier_export(cli, library, out, monkeypatch):
    cli.json("export", "--out", out / "a.md")
    before = everything_in(out)

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(pictures, "make_picture", full)
    assert "No space left" in cli.error("export", "--out", out / "a.md", "--force")
    assert everything_in(out) == before


def test_a_failure_while_files_move_in_is_undone(cli, library, rome, out, monkeypatch):
    cli.json("export", "--out", out / "a.md")
    before, rename = everything_in(out), Path.rename

    def refuse_the_last(source, target):
        if source.parent.name == "new":
            raise PermissionError(errno.EACCES, "Permission denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", refuse_the_last)
    assert "Permission denied" in cli.error("export", rome.id, "--out", out / "a.md", "--force")
    assert everything_in(out) == before


def test_titles_make_safe_and_distinct_files(cli, library, rome, out):
    twin = library.streams.create([line.photo.id for line in rome.sentences[:2]])
    library.stories.edit(rome.id, "../a:b")
    library.stories.edit(twin, "A/B")
    cli.json("export", rome.id, twin, "--format", "txt", "--split", "--out", out / "each")
    cli.json("export", rome.id, "--format", "txt", "--out", out)
    names = {path.relative_to(out).as_posix() for path in out.rglob("*.txt")}
    assert names == {"a b.txt", "each/2023-08-10 a b.txt", "each/2023-08-10 A B (2).txt"}


@given(st.text(max_size=300).map(one_line))
@example("CON")
@example("nul.tar")
@example(" .. ")
@example("語" * 300)
def test_any_title_makes_a_name_that_every_system_takes(title):
    name = safe_name(title)
    assert 0 < len(name.encode()) < 200
    assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$', name)
    assert name.split(".")[0].upper() not in {"CON", "PRN", "AUX", "NUL", "COM1", "LPT1"}


@given(st.lists(st.sampled_from(["a", "A", "a (2)", "é", "e\u0301", "a?", ""]), max_size=12))
def test_names_differ_even_where_case_is_ignored(titles):
    names = UniqueNames()
    assert len({names.take(title).casefold() for title in titles}) == len(titles)


def test_replacing_another_format_leaves_the_pictures_of_markdown(cli, library, out):
    cli.json("export", "--out", out / "a.md")
    cli.json("export", "--out", out / "a.txt")
    before = everything_in(out)
    cli.json("export", "--out", out / "a.txt", "--force")
    assert everything_in(out) == before


def test_the_library_is_not_listed_again_for_each_replaced_story(library, out, monkeypatch):
    listed, tree = [], library.folders.tree
    monkeypatch.setattr(type(library.folders), "tree", lambda _: listed.append(1) or tree())

    def listings(ids):
        export(library, ids, out, Options("md", split=True), overwrite=True)
        listed.clear()
        export(library, ids, out, Options("md", split=True), overwrite=True)
        return len(listed)

    assert listings(library.stories.ids()) == listings(library.stories.ids()[:1])
