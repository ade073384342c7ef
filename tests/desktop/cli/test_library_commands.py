import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from desktop.cli.main import main
from tests.albums import make_album


@pytest.fixture
def album(tmp_path, cli):
    paths = make_album(tmp_path.resolve() / "rome", position=(41.89, 12.49), offset="+02:00")
    assert cli.json("scan", "--quick", paths[0].parent)["added"] == 5
    return paths


@pytest.fixture
def story_id(cli, album):
    story_id = cli.json("events")[0]["streams"][0]["id"]
    cli.json("edit", story_id, "--title", "Our <b>walk</b>", "--sentence", 2, "Second.")
    return story_id


def test_photos_and_events(cli, album):
    photos = cli.json("photos")
    expected = {
        "path": str(album[0]),
        "taken": "2021-06-05T14:00:00",
        "lat": pytest.approx(41.89),
        "lon": pytest.approx(12.49),
        "place": "Rome",
        "width": 96,
        "height": 64,
        "available": True,
        "hidden": False,
    }
    assert {name: photos[0][name] for name in expected} == expected
    assert Path(photos[0]["thumbnail"]).is_file()
    (event,), ids = cli.json("events"), [photo["id"] for photo in photos]
    assert (event["start"], event["end"]) == ("2021-06-05T14:00:00", "2021-06-05T14:16:00")
    assert event["photos"] == event["streams"][0]["photos"] == ids and event["place"] == "Rome"
    assert cli.json("search", "Rome") == photos[::-1]
    assert "5 June 2021" in cli.run("events").stdout and "p04.jpg" in cli.run("photos").stdout


def test_editing_and_going_back(cli, story_id):
    (story,) = cli.json("stories")
    assert (story["title"], story["sentences"][1]) == ("Our <b>walk</b>", "Second.")
    assert story["edited"] and story["photos"] == cli.json("events")[0]["photos"]
    cli.json("edit", story_id, "--title", "Oops")
    earlier = cli.json("stories", "--versions", story_id)[1]
    assert cli.json("edit", story_id, "--revert", earlier["id"]) == story


def test_sentences_are_numbered_as_they_are_listed(cli, story_id, album):
    assert cli.json("hide", album[0]) == {"hidden": 1}
    assert cli.json("edit", story_id, "--sentence", 1, "Changed.")["sentences"][0] == "Changed."
    assert [photo["hidden"] for photo in cli.json("photos")] == [True] + [False] * 4
    cli.json("unhide", album[0])
    assert cli.json("stories")[0]["sentences"][:2] == ["", "Changed."]
    assert cli.json("hide", "--dates", "2021-06-05", "2021-06-05") == {"hidden": 5}
    assert cli.json("stories") == cli.json("events") == []
    assert cli.json("unhide", "--dates", "2021-06-05", "2021-06-05") == {"hidden": 0}


def test_bad_input_gets_one_line_and_changes_nothing(cli, story_id, album, tmp_path):
    before = cli.json("stories")
    for arguments, cause in [
        (["scan", "--quick", tmp_path / "typo"], "does not exist"),
        (["edit", 999, "--title", "x"], "no story 999"),
        (["edit", 2**70, "--title", "x"], "no story"),
        (["edit", story_id, "--title", "x", "--sentence", 6, "x"], "has 5 sentences"),
        (["edit", story_id, "--sentence", 0, "x"], "has 5 sentences"),
        (["edit", story_id, "--title", " "], "cannot be empty"),
        (["edit", story_id], "what to change"),
        (["hide", album[0], tmp_path / "typo.jpg"], "does not exist"),
        (["hide", "--dates", "2021-06-05", "2021-06-01"], "before it begins"),
        (["backup", tmp_path / "no" / "such.json"], "Cannot write"),
        (["restore", album[0]], "not an Albumtale backup"),
        (["folders", "--remove", tmp_path / "typo"], "not a folder of the library"),
    ]:
        assert cause in cli.error(*arguments)
    assert cli.json("stories") == before


def test_backup_and_restore(cli, story_id, album, tmp_path):
    assert cli.json("backup", tmp_path / "b.json")["stories"] == 1
    new = ["--library", tmp_path / "new"]
    cli.json(*new, "scan", "--quick", album[0].parent)
    assert cli.json(*new, "restore", tmp_path / "b.json")["waiting"] == 0
    assert [story["title"] for story in cli.json(*new, "stories")] == ["Our <b>walk</b>"]


def test_forget_asks_first(cli, story_id, album):
    folder = album[0].parent
    assert cli.json("folders", "--remove", folder) == []
    assert CliRunner().invoke(main, ["forget", str(folder)], input="n\n").exit_code == 1
    assert len(cli.json("stories")) == 1
    cli.json("forget", folder, "--yes")
    assert cli.json("stories") == []


def test_skipped(cli, album):
    album[0].with_name("bad.jpg").write_text("no")
    first, second = (cli.run("scan", "--quick") for _ in range(2))
    assert "bad.jpg" in first.stderr and not second.stderr and "1 skipped" in second.stdout
    assert [Path(item["path"]).name for item in cli.json("skipped")] == ["bad.jpg"]


def test_a_full_scan_embeds_once_and_search_uses_it(cli, album, tiny_models, monkeypatch):
    monkeypatch.setattr("desktop.library.search._MEANING_FLOOR", -1)  # the weights are random
    assert cli.json("search", "boats") == []
    assert [cli.json("scan")["embedded"] for _ in range(2)] == [5, 0]
    assert cli.json("search", "boats")


def test_a_quick_scan_loads_no_model_and_no_window(album):
    script = (
        "import sys; from desktop.cli.main import main;"
        "main(['scan', '--quick'], standalone_mode=False);"
        "sys.exit(bool({'torch', 'PySide6'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_hiding_a_folder_without_photos_says_so(cli, album, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    assert f"{empty} holds no photo" in cli.run("hide", empty).stderr
    assert cli.run("hide", album[0].parent).stderr == cli.run("hide", album[0]).stderr == ""
