"""The topic agent, on the real encoder. A description's embedding stands in for a photo's."""

import pytest

from engine.narrator.mood import Mood
from engine.narrator.topics import Topic, TopicAgent, Written
from engine.runtime import Runtime

pytestmark = pytest.mark.real_models


@pytest.fixture(scope="module")
def choose():
    encoder = Runtime().encoder
    agent = TopicAgent(encoder)

    def embed(phrases):
        return encoder.embed_texts([f"a photo of {phrase}." for phrase in phrases])

    def choose(shown, notes=None, hint="", mood=Mood.ORDINARY):
        return agent.choose(embed([shown]), hint, mood, notes and Written(embed(notes)))

    return choose


def test_the_notes_must_bear_a_topic_out(choose):
    shown, bland = "a volcano crater and lava fields", ["a sign", "a van", "a sandwich"]
    assert choose(shown).name == "a trip to a volcano"
    assert choose(shown, ["a smoking volcano", "a black lava field"]).name == "a trip to a volcano"
    assert "volcano" not in choose(shown, bland).name
    assert choose(shown, bland, "up the volcano").name == "a trip to a volcano"


def test_bland_notes_leave_a_funeral_unnamed_but_sober(choose):
    shown = "mourners and a coffin at a funeral"
    assert choose(shown, ["a coffin", "mourners"]) == Topic("a funeral", True, sad=True)
    assert choose(shown, ["a car", "a tree", "a sandwich"]) == Topic("", True)


def test_only_a_sober_hint_speaks_for_a_difficult_day(choose):
    shown = "a burning building"
    assert choose(shown, ["a sandwich"], "around the fire").name != "a fire"
    assert choose(shown, ["a sandwich"], "after the fire", Mood.SOBER).name == "a fire"
