"""Notes, vocabularies and critics, without a model."""

from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from engine.narrator.brief import Brief, Scene
from engine.narrator.critics import (
    false_sameness,
    identity_score,
    relevance_score,
    story_score,
    title_score,
    worn_score,
)
from engine.narrator.lexicon import Lexicon, Vocabulary, learn_lexicon, vocabulary
from engine.narrator.notes import subject_of
from engine.narrator.readings import shortenings, tidy
from engine.story import Request, Shot


@pytest.mark.parametrize(
    ("reading", "note"),
    [
        (" A geyser erupts, surrounded", "A geyser erupts."),
        (" A cow in a field with mountains in the background", "A cow in a field."),
        (" A man in a blue shirt is holding a cake", "A man is holding a cake."),
        (" A poster for a museum in the town", "A poster."),
        (" A man with blonde hair in a hoodie and jeans is grilling", "A man is grilling."),
        (" A landscape featuring a lake", "A lake."),
        (" A view of the old city of the same name", "A view of the old city."),
        (" A rocky cliff is the main", "A rocky cliff."),
        (" A man standing in front of a", "A man standing."),
    ],
)
def test_tidy(reading, note):
    assert tidy(reading) == note


def test_details_come_off_from_the_end():
    note = "A man at a table with a cake and a dog."
    assert shortenings(note) == ["A man at a table.", "A man at a table with a cake."]
    assert shortenings("A dancer in a blue and black costume.") == []


def test_the_subject_of_a_note():
    assert subject_of("A group of puffins are gathered on a cliff.") == {"puffins"}
    assert subject_of("A large geyser erupts in a field.") == {"geyser", "erupts"}


def test_another_needs_a_first():
    def score(earlier):
        brief = Brief((Scene(earlier), Scene("A boat.")))
        return relevance_score("Another boat came.", Vocabulary({}, set()), brief, 1)

    assert score("A red boat at a pier.") > score("A cow.")


@pytest.mark.parametrize(
    ("line", "same_one"),
    [
        ("Its brown paint looked warm.", True),
        ("We took another picture.", True),
        ("Another house came into view, and we admired it.", False),
    ],
)
def test_the_same_note_twice_is_not_the_same_thing_twice(line, same_one):
    brief = Brief((Scene("A house."), Scene("A house, in brown.")))
    alike, unlike = (false_sameness(brief, 1, np.array([[1, 0], x])) for x in ([1, 0], [0.8, 0.6]))
    assert not alike
    assert (identity_score(line, brief.scenes[1].note, unlike) < 0) == same_one


def test_a_farewell_is_not_to_what_happens_to_be_in_the_photo():
    brief = Brief((Scene(), Scene("A cake.")), hint="goodbye to the old dog")
    cake, dog = (story_score(f"We said goodbye to the {x}.", brief, 1, []) for x in ("cake", "dog"))
    assert cake < dog - 5


def test_a_title_does_not_join_two_photos_falsely():
    brief, told = (
        Brief((Scene("A harbor."), Scene("Puffins on a cliff."))),
        ["harbor puffins cliff"],
    )
    true, false = (
        title_score(f"Puffins {x}", 0, brief, told) for x in ("on a Cliff", "in a Harbor")
    )
    assert true > false


def test_facts_that_differ_between_photos_are_not_told():
    noon, later = datetime(2020, 5, 31, 12), datetime(2020, 6, 1, 23)
    brief = Brief.of(Request((Shot(Path(), None, noon, "Rome"), Shot(Path(), None, later, "Bari"))))
    assert (brief.place, brief.month) == ("", "")
    assert [scene.time for scene in brief.scenes] == ["midday", "night"]


def test_the_clock_tells_sunrise_from_sunset():
    notes = [Scene(time=time).noted("A sunrise.").note for time in ("evening", "morning", "")]
    assert notes == ["A sunset.", "A sunrise.", "A sunrise."]


def test_a_person_belongs_to_their_own_photo():
    brief = Brief((Scene("A woman.", people=("Paris Lee",)), Scene("A beach.")))
    names = [vocabulary(Lexicon({}), brief, position, False).names for position in (0, 1, None)]
    assert names == [{"Paris Lee", "Paris"}, set(), set()]


def test_kinship_needs_a_hint_and_not_just_a_note():
    scenes = (Scene("A mother and two children."),)
    assert not {"mother", "two"} & vocabulary(Lexicon({}), Brief(scenes), 0, False).risks.keys()
    assert "mother" in vocabulary(Lexicon({}), Brief(scenes, hint="my mother"), 0, False).risks


@pytest.mark.parametrize(
    ("scene", "pronouns"),
    [
        (Scene("A smiling man."), {"he", "him"}),
        (Scene("A bride and groom."), {"he", "him", "she"}),
        (Scene("Someone smiling.", people=("Robin",)), set()),
        (Scene("Someone smiling.", caption="her first swim"), {"she"}),
    ],
)
def test_he_or_she_is_never_a_guess(scene, pronouns):
    lexicon = Lexicon({"him": 0.3}, {"smiling": "he she"})
    words = vocabulary(lexicon, Brief((scene,)), 0, False)
    assert {"he", "him", "she"} & (words.risks.keys() | words.common) == pronouns


@pytest.mark.parametrize(("hint", "parts"), [("in hospital", False), ("Nan's funeral", True)])
@pytest.mark.parametrize("word", ["goodbye", "wishing", "thinking"])
def test_an_illness_is_not_told_as_a_death(hint, parts, word):
    words = vocabulary(Lexicon({word: 0.2}), Brief((Scene("A car."),), hint=hint), 0, True)
    assert (word in words.risks.keys() | words.common) == parts


def test_only_words_used_without_support_become_free():
    story = Brief((Scene("A dog."),)), ["Further on Anna and her uncle spotted a dog."], ""
    free = learn_lexicon([story, story]).free_words
    assert "spotted" in free
    assert not {"dog", "uncle", "anna"} & free.keys()


def test_a_phrase_that_the_stories_lean_on_is_worn():
    story = Brief((Scene("A tall old tower."),)), ["A tall old tower made us stare."], ""
    stock = learn_lexicon([story] * 10).stock_phrases
    assert "made us stare" in stock
    assert "tall old tower" not in stock
    assert Lexicon({}, {}, ["stopped to look", "we stopped for"]).stock_words == ["stopped", "look"]
    shunned = {tuple(phrase.split()) for phrase in stock}
    assert worn_score("The cliff made us stare.", shunned) < worn_score("A fine cliff.", shunned)


def test_a_word_that_comes_only_with_one_sight_stays_with_it():
    def told(note, sentence):
        return Brief((Scene(note),)), [sentence], ""

    stories = [told("A beach.", "We liked the sand.")] * 2 + [told("A dog.", "We liked it.")] * 30
    lexicon = learn_lexicon(stories)
    at_beach, with_dog = (vocabulary(lexicon, stories[i][0], 0, False).risks for i in (0, -1))
    assert {"sand", "liked"} <= at_beach.keys()
    assert {"sand", "liked"} & with_dog.keys() == {"liked"}


@pytest.mark.parametrize(
    ("month", "latitude", "season"),
    [(1, 52, "winter"), (12, -34, "summer"), (4, -34, "autumn"), (7, 5, ""), (7, None, "")],
)
def test_the_season_needs_a_hemisphere(month, latitude, season):
    shot = Shot(Path(), taken=datetime(2020, month, 1), latitude=latitude)
    assert Brief.of(Request((shot,))).season == season


@pytest.mark.parametrize(
    "worse",
    [
        "A red boat was tied to a wooden pier.",  # the note again
        "We stopped to look at a boat.",  # the last sentence again
        "We ended the day beside a boat.",  # too early
    ],
)
def test_the_story_critic_prefers_a_story(worse):
    brief = Brief((Scene(), Scene("A red boat was tied to a wooden pier."), Scene()))
    better, worse = (
        story_score(line, brief, 1, ["We stopped to look at the gulls."])
        for line in ("Further on, a boat waited at the pier.", worse)
    )
    assert better > worse
