"""`albumtale learn`, with tiny models."""

import errno
import re
from dataclasses import replace

import numpy as np
import pytest
import torch

from desktop.learning import choice
from desktop.learning.jobs import learn_style
from desktop.learning.material import lesson_of, own_stories
from desktop.learning.shelf import Shelf
from desktop.worker.messages import Learn
from engine.checkpoint import read_manifest
from engine.narrator.ideas import ideas_on
from engine.narrator.notes import Note
from engine.narrator.recognition import Recogniser
from engine.narrator.sights import read_sights
from engine.recurrent.storyteller import Shape
from engine.recurrent.trained import Trained
from engine.recurrent.vocabulary import Vocabulary
from engine.runtime import Runtime
from training.learning.narrator import NarratorPupil
from training.learning.recurrent import MODELS
from training.learning.verdict import Verdict


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr("training.learning.learn._MOST_STEPS", 8)


def judged(monkeypatch, true):
    """Random weights are true to nothing, so the test says whether they are."""
    monkeypatch.setattr(Verdict, "true", true)


def test_too_few_stories_and_hidden_ones_do_not_count(cli, library, tmp_path):
    library.hiding.hide_path(tmp_path / "photos" / "0")
    assert "needs 1 more story" in cli.error("learn")


def test_a_hidden_photos_words_are_not_taught(library):
    story = own_stories(library)[0]
    library.hiding.hide_photos([story.sentences[0].photo.id])
    lesson = lesson_of(library, own_stories(library)[0], "none")
    assert (len(lesson.shots), lesson.lines) == (1, ("Wow! A splendiferous boat!",))


def test_the_narrator_learns_a_voice_and_takes_over(cli, library, tiny_models, outing, monkeypatch):
    judged(monkeypatch, True)
    stories = cli.json("stories")
    report = cli.json("learn", "--writer", tiny_models, "--name", "Diary")
    assert report["loss"][1] < report["loss"][0]
    assert (report["switched"], len(report["curve"]), len(report["samples"])) == (True, 8, 2)
    assert not {sample["story_id"] for sample in report["samples"]} & set(report["taught"])
    assert cli.json("stories") == stories

    told = cli.json("tell", *sorted(outing.iterdir())[:2])["sentences"]
    assert told[0].startswith("Dear diary, ")
    assert told[1].startswith("Wow! ")
    sober = cli.json("tell", *sorted(outing.iterdir())[:2], "--hint", "funeral")["sentences"]
    assert not re.search("!|[Ww]ow", " ".join(sober))
    kept = Shelf(library.folder).find("diary")
    assert not any(b"zorblax" in path.read_bytes().lower() for path in kept.folder.iterdir())

    cli.json("scan", outing, "--quick")
    (written,) = cli.json("write", "--limit", 1)["written"]
    assert library.stories.get(written).writer == "Diary"

    # From the writer now in use, the same stories give nothing better.
    again = cli.json("learn")
    assert (again["writer"], again["from"], again["switched"]) == ("my-style-1", "Diary", False)
    assert again["loss"][0] == pytest.approx(report["loss"][1])


def test_facts_and_anothers_lines_are_read_but_not_learned(library, tiny_models):
    runtime = Runtime()
    lessons = [lesson_of(library, story, "none") for story in own_stories(library)[:5]]
    lessons[0] = replace(lessons[0], own=(True, False))
    pupil = NarratorPupil(runtime)
    writer = pupil.load(tiny_models)
    for lesson in lessons:
        pupil.look(writer, lesson)
    story = pupil.course(tiny_models, lessons, []).taught[0]
    tokenizer = runtime.weights(read_manifest(tiny_models).base_model).tokenizer
    read, learned = (
        tokenizer.decode(ids.tolist()) for ids in (story.ids, story.ids[story.learned])
    )
    assert "Zorblax" in read
    assert "splendiferous" in read
    assert re.fullmatch(r" Dear diary, I saw a( boat)? with\.\n? The( Boat)?\n", learned)


@pytest.mark.parametrize("approved", [False, True])
def test_a_style_takes_ideas_only_if_its_stories_kept_them(
    library, tiny_models, tmp_path, monkeypatch, approved
):
    beach = next(sight for sight in read_sights() if sight.phrase == "a beach")
    monkeypatch.setattr(Recogniser, "take", lambda *_: [Note("A beach.", np.zeros(32), beach)] * 2)
    lessons = [lesson_of(library, story, "none") for story in own_stories(library)[:5]]
    if approved:
        lessons = [replace(x, lines=tuple(ideas_on("a beach", "remarks"))[:2]) for x in lessons]
    pupil = NarratorPupil(Runtime())
    for lesson in lessons:
        pupil.look(None, lesson)
    pupil.course(tiny_models, lessons, []).save(tmp_path / "style")
    assert read_manifest(tmp_path / "style").settings["takes_ideas"] == approved


@pytest.mark.parametrize("kind", MODELS)
def test_the_papers_writers_gain_words_but_no_name(cli, library, tiny_models, tmp_path, kind):
    torch.manual_seed(0)
    words = Vocabulary.count(["we i saw a the dog cake sea with had fun . , !"], 1)
    model = MODELS[kind](Shape(32, len(words), 8, 8, 9, topic_words=len(words), iterations=1))
    base = Runtime().encoder.fingerprint
    Trained(kind, "siglip2", "tiny", base, model, words, words, {}).save(tmp_path / kind)
    report = cli.json("learn", "--writer", tmp_path / kind)
    assert report["loss"][1] < report["loss"][0]
    assert all(x["after"]["sentences"][0].startswith("Dear diary, ") for x in report["samples"])
    learned = read_manifest(Shelf(library.folder).find("my-style-1").folder)
    assert set(learned.settings["words"].split()) - set(words.words) == {"splendiferous", "nobody"}


def test_a_less_true_writer_is_kept_but_not_used(cli, library, tiny_models, monkeypatch):
    judged(monkeypatch, False)
    result = cli.run("learn", "--writer", tiny_models)
    assert re.search(r"Yours .*\n  Before .*\n  After .*", result.stdout)
    assert "my-style-1 is less true to the photos" in result.stdout
    assert choice.chosen(library).writer == "narrator"
    assert Shelf(library.folder).find("my-style-1")


def test_a_cancel_or_a_full_disk_changes_nothing(cli, library, tiny_models, monkeypatch):
    def cancel(stage, share, loss):
        if loss:
            raise KeyboardInterrupt

    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(KeyboardInterrupt):
        learn_style(library, Runtime(), Learn(str(tiny_models)), cancel)
    monkeypatch.setattr("safetensors.torch.save", full)
    assert "The disk is full" in cli.error("learn", "--writer", tiny_models)
    assert choice.chosen(library).writer == "narrator"
    assert [path for path in Shelf(library.folder).folder.iterdir() if path.is_dir()] == []


def test_refusals(cli, library, tiny_models):
    assert "cannot learn" in cli.error("learn", "--writer", "model:some/one")
    assert "already a writer" in cli.error("learn", "--writer", tiny_models, "--name", "Narrator")
    with Shelf(library.folder).workshop():
        assert "being trained already" in cli.error("learn", "--writer", tiny_models)
