"""The tone that hints and captions ask for."""

import pytest
import torch

from engine.narrator.brief import Brief, Scene
from engine.narrator.mood import LABELS, Mood, MoodReader
from engine.runtime import Runtime
from training.narrator.moods import HINTS, fit, read_hints


def told(hint="", *captions):
    return Brief(tuple(Scene(caption=caption) for caption in captions), hint=hint)


@pytest.fixture(scope="module")
def read():
    return MoodReader(Runtime().encoder).read


@pytest.mark.real_models
@pytest.mark.parametrize(
    ("text", "mood"),
    [
        ("the week that Grandpa died", Mood.GRIEF),
        ("scattering Aunt Bea's ashes", Mood.GRIEF),
        ("we lost Dad last spring", Mood.SOBER),
        ("Beerdigung von Onkel Karl", Mood.SOBER),
        ("after Ana's surgery", Mood.SOBER),
        ("the last photo of our holiday", Mood.ORDINARY),
        ("chestnuts in the campfire's ashes", Mood.ORDINARY),
        ("floating about in the Dead Sea", Mood.ORDINARY),
        ("a 6th birthday, at Grandpa's", Mood.ORDINARY),
    ],
)
def test_a_text_is_read_by_its_meaning(read, text, mood):
    assert text not in read_hints(HINTS)
    assert read(told(text)) == read(told("", "a cake", "", text)) == mood


@pytest.mark.parametrize(
    ("brief", "mood"),
    [
        (told(), Mood.ORDINARY),
        (told("we passed a waterfall, far away", "after the fireworks"), Mood.ORDINARY),
        (told("IN MEMORY OF: Rex"), Mood.DOUBTFUL),
        (told("after Ana's surgery", "The week Grandpa passed away"), Mood.GRIEF),
    ],
)
def test_another_encoder_leaves_the_lists_of_words(tiny_models, brief, mood):
    assert MoodReader(Runtime().encoder).read(brief) is mood


def test_fitting_finds_the_sign_of_each_mood():
    moods = torch.arange(60) % len(LABELS)
    rows = torch.eye(4)[moods] + 0.1 * torch.randn(60, 4, generator=torch.manual_seed(0))
    weights, bias = fit(rows, moods)
    assert (rows @ weights + bias).argmax(1).equal(moods)
