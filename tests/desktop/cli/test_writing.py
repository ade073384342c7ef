import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from desktop.cli.main import main

ROOT = Path(__file__).parents[3]


def test_tell_needs_no_library(cli, outing, tiny_models, library_home):
    story = cli.json("tell", *sorted(outing.iterdir())[:3], "--writer", tiny_models)
    assert story["title"]
    assert len(story["sentences"]) == 3
    assert not library_home.exists()


@pytest.mark.parametrize("limit", [[], ["--limit", 1]])
def test_write_writes_only_what_is_missing(cli, outing, tiny_models, limit):
    cli.json("scan", outing, "--quick")
    (written,) = cli.json("write", "--writer", tiny_models, *limit)["written"]
    (story,) = cli.json("stories")
    assert story["id"] == written
    assert len(story["sentences"]) == len(story["photos"]) >= 3
    assert cli.json("write", "--writer", tiny_models)["written"] == []
    assert cli.json("stories") == [story]


def test_bad_input_gets_one_line(cli, outing):
    photo, broken = outing / "0.jpg", outing / "broken.jpg"
    broken.write_text("not a photo")
    assert "Unknown writer 'nobody'" in cli.error("tell", photo, "--writer", "nobody")
    assert "albumtale train srt" in cli.error("tell", photo, "--writer", "srt")
    assert "no trained writer" in cli.error("write", "--writer", outing)
    assert "1 to 10 photos" in cli.error("tell", *[photo] * 11)
    assert "No such photo" in cli.error("tell", outing / "gone.jpg")
    assert "broken.jpg" in cli.error("tell", broken)
    assert "no photos" in cli.error("write")
    assert "No such folder or command" in cli.error("scna")


def test_doctor(cli):
    report = cli.json("doctor")
    assert report["device"]["kind"] in ("cpu", "cuda", "mps")
    assert "narrator" in report["writers"]
    assert report["library"]["problems"] == []


@pytest.mark.parametrize("name", main.commands)
def test_every_command_and_option_is_documented(name):
    command, manual = main.commands[name], (ROOT / "docs" / "command-line.md").read_text("utf-8")
    assert command.help
    assert re.search(rf"^\| `{name}[ `]", manual, re.MULTILINE)
    pages = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    options = [o for param in command.params for o in param.opts if o.startswith("--")]
    assert [option for option in options if option not in pages] == []


def test_help_imports_nothing_heavy():
    heavy = "{'torch', 'numpy', 'PySide6', 'PIL', 'sqlite_utils'}"
    code = f"import sys, desktop.cli.main; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.real_models
def test_the_real_narrator_tells_of_a_real_walk(cli, shared_data):
    photos = sorted((shared_data / "albums" / "2024-08-10_rome-walk").iterdir())[3::3][:5]
    story = cli.json("tell", *photos)
    assert re.search("city|town", story["topic"])
    assert "Rome" in " ".join([story["title"], *story["sentences"]])
    assert len(set(story["sentences"])) == 5


@pytest.mark.real_models
def test_the_real_narrator_sees_what_is_there(cli, tmp_path):
    drawing = Image.new("RGB", (512, 512), "white")
    ImageDraw.Draw(drawing).ellipse((100, 100, 400, 400), fill="red")
    drawing.save(tmp_path / "drawing.png")
    (sentence,) = cli.json("tell", tmp_path / "drawing.png")["sentences"]
    assert re.search("circle|red|dot", sentence)


@pytest.mark.real_models
def test_another_model_gets_the_same_agents(cli, outing):
    writer = "model:HuggingFaceTB/SmolVLM-256M-Instruct"
    story = cli.json("tell", outing / "0.jpg", outing / "1.jpg", "--writer", writer)
    assert story["title"]
    assert [sentence[-1] for sentence in set(story["sentences"])] == [".", "."]


def test_a_models_own_code_is_never_run(cli, outing, tmp_path):
    classes = dict.fromkeys(["AutoConfig", "AutoProcessor", "AutoModelForImageTextToText"], "own.A")
    for name in ("config.json", "processor_config.json"):
        (tmp_path / name).write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "custom code" in cli.error("tell", outing / "0.jpg", "--writer", f"model:{tmp_path}")
    assert not (tmp_path / "ran").exists()
