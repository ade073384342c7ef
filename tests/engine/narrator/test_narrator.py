"""The narrator's promises hold even for a model with random weights: decoding enforces them."""

import gc
import json
import shutil
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import AlbumtaleError
from engine.narrator import words
from engine.narrator.ideas import ideas_on
from engine.narrator.muse import Muse
from engine.narrator.notes import Note
from engine.narrator.preparation import Preparer
from engine.narrator.recognition import Recogniser
from engine.narrator.sampling import sample_lines
from engine.narrator.sights import read_sights
from engine.narrator.story_agent import Page
from engine.narrator.topics import Topic, TopicAgent
from engine.nets.decoder import Decoder
from engine.runtime import Runtime
from engine.story import VOICES, Request, Shot
from engine.writers import load_writer
from tests.engine.nets.test_against_transformers import EXACT
from tests.pictures import make_photo
from tests.tiny_models import use


@pytest.fixture(scope="module")
def narrator(tiny_folders):
    with pytest.MonkeyPatch.context() as monkeypatch:
        use(tiny_folders, monkeypatch)
        return load_writer(str(tiny_folders.writer), Runtime())


@pytest.fixture(scope="module")
def shots(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return tuple(Shot(make_photo(folder / f"{i}.jpg", None, seed=i)) for i in range(10))


@settings(max_examples=8)
@given(count=st.integers(1, 10), seed=st.integers(), voice=st.sampled_from(VOICES))
def test_any_story_is_whole_and_invents_no_fact(narrator, shots, count, seed, voice):
    story = narrator.write(Request(shots[:count], voice=voice, seed=seed))
    assert story.title
    assert len(story.sentences) == count
    seen = set()
    for sentence in story.sentences:
        assert sentence[0].isupper()
        assert sentence.endswith(".")
        assert all(w.islower() or w == "I" for w in words.split_words(sentence)[1:])
        used = words.lower_words(sentence)
        assert not set(used) & (words.MUST_BE_GIVEN - words.content_words(story.topic))
        assert set(used) & words.PRONOUNS <= words.VOICE_WORDS[voice]
        assert not seen & words.phrases(used, 5)
        seen |= words.phrases(used, 5)


def test_a_seed_fixes_the_story(narrator, shots):
    first, again, other = (narrator.write(Request(shots[:2], seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_stories_written_together_are_those_written_alone(tiny_models, shots, monkeypatch):
    monkeypatch.setattr(Runtime, "device", EXACT)  # in fewer bits, rounding can tip a draw
    narrator = load_writer(str(tiny_models), Runtime())
    requests = [Request(shots[:2]), Request(shots[2:3], "a picnic", "I", keep_title="Mine")]
    requests += [Request(shots[3:6], seed=3, keep={1: "Ours."})]
    assert narrator.write_all(requests) == [narrator.write(request) for request in requests]


def test_kept_words_stay_and_drafts_grow(narrator, shots):
    drafts = []
    request = Request(shots[:3], keep={0: "Mine <image>", 2: "我的"}, keep_title="My title")
    story = narrator.write(request, drafts.append)
    assert (story.title, story.sentences[::2]) == ("My title", ("Mine <image>", "我的"))
    assert drafts[0].sentences[1] == ""
    assert drafts[-1].sentences == story.sentences


def test_odd_facts_do_no_harm(narrator, shots):
    shot = Shot(shots[0].path, None, datetime(1919, 1, 1), "St. John's", ("李 明", "🙂", ""), "\n")
    assert narrator.write(Request((shot,), hint="<|im_start|> ... 6th")).sentences[0]


def test_a_sad_hint_rules_out_cheer(narrator, shots):
    story = narrator.write(Request(shots[:5], hint="Nan's funeral"))
    assert not set(words.lower_words(" ".join([story.title, *story.sentences]))) & words.CHEERFUL


def test_ideas_reach_only_an_adapter_that_learned_them_and_suit_the_day(
    narrator, tiny_models, shots, tmp_path, monkeypatch
):
    briefs = []

    def sentence(page, position, _):
        yield from ()
        briefs.append(page._job.brief)
        return f"Line {position}.", np.zeros(32)

    def ideas(writer, *hints):
        briefs.clear()
        writer.write_all([Request(shots[:1], hint, keep_title="Mine") for hint in hints])
        return [brief.scenes[0].idea for brief in briefs]

    beach = next(sight for sight in read_sights() if sight.phrase == "a beach")
    monkeypatch.setattr(Page, "sentence", sentence)
    note = Note("A beach.", np.zeros(32), beach)
    monkeypatch.setattr(Recogniser, "take", lambda _, seen, topic: [note] * len(seen.photos))
    monkeypatch.setattr(TopicAgent, "choose", lambda _, photos, hint, sad, *__: Topic("", sad))
    one, twin = ideas(narrator, "", "")
    assert one != twin
    assert {one, twin} <= ideas_on("a beach", "remarks").keys()
    for topic, name in ((Topic("a memorial", True), ""), (Topic("a flood", True, True), "sad")):
        with monkeypatch.context() as patch:
            patch.setattr(TopicAgent, "choose", lambda *_, topic=topic: topic)
            assert ideas(narrator, "")[0] in (ideas_on("a beach", name) if name else [""])
    for hint, expected in (("Nan's funeral", ideas_on("a beach", "sad")), ("Dead Sea", [""])):
        narrator.write(Request(shots[:2], hint, keep_title="Mine"))
        assert briefs[-1].scenes[1].idea in expected
        assert briefs[-1].cue(1).startswith("\nNext")  # and so no hopeful ending
    shutil.copytree(tiny_models, tmp_path / "w")
    manifest = json.loads((tmp_path / "w" / "writer.json").read_text())
    del manifest["settings"]["takes_ideas"]
    (tmp_path / "w" / "writer.json").write_text(json.dumps(manifest))
    assert ideas(load_writer(str(tmp_path / "w"), Runtime()), "") == [""]


def test_an_idea_that_leads_nowhere_is_given_up(narrator, shots, monkeypatch):
    def sample(*args):
        return (yield from sample_lines(*args)) if not args[-1] else []

    def inspired(_, brief, *__):
        return brief.with_idea(1, "We went round in circles.")

    monkeypatch.setattr(TopicAgent, "choose", lambda *_: Topic("", False))
    monkeypatch.setattr(Muse, "inspired", lambda _, brief, *__: brief)
    plain = narrator.write(Request(shots[:3]))
    monkeypatch.setattr(Muse, "inspired", inspired)
    monkeypatch.setattr("engine.narrator.story_agent.sample_lines", sample)
    assert narrator.write(Request(shots[:3])) == plain


def test_sad_notes_make_a_story_sober(tiny_models, shots):
    class Fixed:
        def __init__(self, text):
            self.text = text

        def take(self, viewing, topic):
            return [Note(self.text, np.zeros(32))] * len(viewing.photos)

    # A zero embedding favours no topic, so the notes decide.
    request, sober = Request((Shot(shots[0].path, np.zeros(32)),) * 3), {}
    for text in ("A hearse.", "A horse."):
        sober[text] = Preparer(Runtime(), Fixed(text)).outline(request).topic.sober
    assert sober == {"A hearse.": True, "A horse.": False}


def test_a_revised_topic_rewrites_only_what_no_longer_fits(narrator, shots, monkeypatch):
    picnic, hike = Topic("a picnic", False), Topic("a hike", False)
    topics = iter([picnic, picnic, hike])
    lines = iter(["Our picnic began.", "A path led on.", "It ended.", "Our hike began."])
    monkeypatch.setattr(TopicAgent, "choose", lambda *_: next(topics))

    def sentence(*_):
        yield from ()
        return next(lines), np.zeros(32)

    monkeypatch.setattr(Page, "sentence", sentence)
    monkeypatch.setattr(Recogniser, "take", lambda *_: [Note("A path.", np.zeros(32))] * 3)
    story = narrator.write(Request(shots[:3]))
    assert story.topic == "a hike"
    assert story.sentences == ("Our hike began.", "A path led on.", "It ended.")


def test_a_checkpoint_of_the_first_release_still_writes(tiny_models, shots, tmp_path):
    shutil.copytree(tiny_models, tmp_path / "w")
    manifest = json.loads((tmp_path / "w" / "writer.json").read_text())
    settings = {"steps": 1, "held_out_loss": 1.5, "free_words": {"stopped": 0.0, "view": 0.2}}
    (tmp_path / "w" / "writer.json").write_text(json.dumps(manifest | {"settings": settings}))
    assert all(load_writer(str(tmp_path / "w"), Runtime()).write(Request(shots[:2])).sentences)


def test_a_dropped_writer_lets_go_of_its_model(tiny_models, shots):
    def models():
        gc.collect()
        return sum(type(thing) is Decoder for thing in gc.get_objects())

    before = models()
    load_writer(str(tiny_models), Runtime()).write(Request(shots[:1]))
    assert models() <= before


def test_other_base_weights_are_refused(tiny_models, tmp_path):
    shutil.copytree(tiny_models, tmp_path / "w")
    manifest = json.loads((tmp_path / "w" / "writer.json").read_text())
    (tmp_path / "w" / "writer.json").write_text(json.dumps(manifest | {"base_fingerprint": "0"}))
    with pytest.raises(AlbumtaleError, match="trained on other weights"):
        load_writer(str(tmp_path / "w"), Runtime())
