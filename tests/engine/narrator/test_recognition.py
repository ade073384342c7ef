"""The tree of sights, and choosing among guesses."""

import re

import numpy as np
import pytest
from safetensors import safe_open

from engine import hub, prompt_vectors
from engine.narrator import sights
from engine.narrator.brief import Brief, Scene
from engine.narrator.details import Details
from engine.narrator.evidence import Guess
from engine.narrator.notes import Viewing
from engine.narrator.recognition import Recogniser, adds_to, choose
from engine.narrator.sights import Sight, read_sights
from engine.narrator.topics import Topic, TopicAgent
from engine.runtime import Runtime
from engine.story import Shot


def guess(phrase, chance, parent=None, point=0.5, direction=0.0):
    sight = Sight((phrase,), parent and parent.sight, 3, 3, 3)
    return Guess(sight, np.zeros(1), np.array([direction]), chance, point, np.zeros(0))


def test_the_tree_says_no_name_or_number():
    assert len(read_sights()) > 5000
    for sight in read_sights():
        assert not re.search(r"\d|\b[A-Z][a-z]", sight.phrase), sight.phrase


def test_a_sight_implies_the_broader_ones():
    puppy = next(sight for sight in read_sights() if sight.phrase == "a puppy")
    assert {"puppy", "dog", "animal"} <= puppy.implied


def test_doubt_gives_a_broader_note_or_none():
    bird = guess("a bird", 0.95, point=0.2)
    assert choose([bird, guess("a puffin", 0.93, bird)], False, set()).sight.phrase == "a puffin"
    assert choose([bird, guess("a puffin", 0.8, bird)], False, set()) is bird
    assert choose([guess("a puffin", 0.4)], False, set()) is None


def test_a_second_sight_is_sure_and_of_another_kind():
    bird = guess("a bird", 0.95)
    puffin = guess("a puffin", 0.9, bird, direction=1.0)
    assert adds_to(puffin, guess("the sea", 0.9))
    assert not adds_to(puffin, guess("the sea", 0.7))
    assert not adds_to(puffin, guess("the sky", 0.9, point=0.01))
    assert not adds_to(puffin, guess("a gull", 0.9, bird))
    assert not adds_to(puffin, guess("a bird feeder", 0.9))
    assert not adds_to(puffin, guess("wildlife", 0.9, direction=0.6))


def test_a_story_does_not_repeat_a_note_needlessly():
    coast, cliff = guess("a coast", 0.92), guess("a cliff", 0.9)
    assert [choose([coast, cliff], False, told) for told in (set(), {"a coast"})] == [coast, cliff]


def test_the_mood_bounds_what_is_seen():
    crowd, party, coffin = guess("a crowd", 0.8), guess("a party", 0.9), guess("a coffin", 0.83)
    assert choose([crowd, party], True, set()) is crowd
    assert choose([crowd, coffin], False, set()) is crowd
    assert choose([crowd, coffin], True, set()) is coffin


def test_vectors_survive_eight_bits(tmp_path):
    vectors = np.random.default_rng(0).normal(0.3, 0.02, (50, 16)).astype(np.float32)
    prompt_vectors.write(tmp_path / "v", "key", vectors)
    np.testing.assert_allclose(prompt_vectors.read(tmp_path / "v", "key"), vectors, atol=5e-4)
    assert prompt_vectors.read(tmp_path / "v", "another") is None


@pytest.mark.real_models
def test_the_shipped_vectors_are_those_of_the_tree():
    key = prompt_vectors.key_of(hub.fingerprint(hub.fetch(hub.ENCODER.name)), sights.prompts())
    assert safe_open(sights.VECTORS, "numpy").metadata()["key"] == key


@pytest.mark.real_models
def test_real_photos_get_true_notes(shared_data):
    runtime = Runtime()
    paths = sorted((shared_data / "albums" / "2016-10-09_grazalema-bivouac").iterdir())[:3]
    photos = runtime.embeddings([Shot(path) for path in paths])
    viewing = Viewing(paths, photos, Brief((Scene(),) * 3))
    notes = Recogniser(runtime.encoder, TopicAgent(runtime.encoder)).take(viewing, Topic("", False))
    for note, expected in zip(notes, ["tent|camp", "group|people", "tent|dark"], strict=True):
        assert re.search(expected, note.text, re.IGNORECASE)


@pytest.mark.real_models
def test_a_colour_is_told_only_where_it_is_plain_whose_it_is():
    encoder = Runtime().encoder
    details, (photo,) = Details(encoder), encoder.embed_texts(["a photo of a yellow flower."])
    for phrase, told in {"a flower": 1, "a vase of flowers": 1, "a bee on a flower": 0}.items():
        assert list(details.of(guess(phrase, 1).sight, photo, "")).count("in yellow") == told
