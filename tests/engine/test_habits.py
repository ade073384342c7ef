"""Habits, and the grammar that keeps to them."""

import re
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import AlbumtaleError
from engine.habits import USUAL, Habits
from engine.narrator.grammar import Grammar
from engine.narrator.lexicon import Vocabulary
from engine.narrator.words import lower_words

PLAYFUL = Habits(
    stops=".!",
    opening="Wow, guess what?",
    lead_in="Let me see,",
    closing="The end.",
    words=("honestly", "i'm", "we'd"),
    lively_words=("wow",),
)


def test_settings_keep_them_and_need_have_none():
    assert Habits.of({"habits": asdict(PLAYFUL)}) == PLAYFUL
    assert Habits.of({}) == USUAL
    with pytest.raises(AlbumtaleError, match="habits cannot be read"):
        Habits.of({"habits": {"rhymes": True}})


def test_a_sober_story_loses_the_cheer():
    sober = PLAYFUL.suited("I", sober=True)
    assert (sober.stops, sober.opening, sober.lively_words) == (".", "", ())
    assert (sober.lead_in, sober.closing) == ("Let me see,", "The end.")


def test_another_voice_loses_the_pronouns():
    ours = PLAYFUL.suited("we", sober=False)
    assert (ours.lead_in, ours.words) == ("", ("honestly", "we'd"))


@given(position=st.integers(0, 2))
def test_fixed_phrases_go_on_and_come_off(position):
    line = PLAYFUL.framed("A boat.", position, 3)
    assert line.startswith("Let me" if position else "Wow")
    assert line.endswith("The end.") == (position == 2)
    assert PLAYFUL.plain(line) == "A boat."


@given(random=st.randoms(), shortest=st.integers(1, 4), sentences=st.integers(1, 3))
def test_any_walk_through_the_grammar_keeps_to_the_habits(random, shortest, sentences):
    habits = Habits(shortest, 6, sentences, stops=".!", marks=(":",))
    words = Vocabulary(dict.fromkeys(["sea", "gull", "the", "i'm"], 0.0), frozenset())
    grammar = Grammar(lambda text: list(text.encode()), words, ["Sea."], habits=habits, after="Oh,")
    place, line = grammar.start, ""
    while place and (allowed := grammar.allowed(place).tolist()):
        line += chr(token := random.choice(allowed))
        place = grammar.advance(place, token)
    if place is None:
        assert re.fullmatch(r" (sea|gull|the|I'm).*[.!]" + "\n" * (sentences > 1), line)
        assert not re.search(r"[.!] [a-z]|[Tt]he[.!]", line)
        assert shortest <= len(lower_words(line)) <= 6
        assert len(re.findall("[.!]", line)) <= sentences
        assert lower_words(line) != ["sea"]
