import re
import tomllib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import resources
from engine.narrator import words
from engine.narrator.brief import Brief, Scene
from engine.narrator.critics import idea_score, relevance_score, story_score
from engine.narrator.grammar import REPEAT
from engine.narrator.ideas import NO_TOPIC, ideas_on, read_ideas, remarks_on, traced, turns
from engine.narrator.lexicon import Lexicon, Vocabulary, learn_lexicon, vocabulary
from engine.narrator.mood import Mood
from engine.narrator.muse import Muse
from engine.narrator.notes import UNCLEAR
from engine.narrator.sights import read_sights

SIGHTS = {sight.phrase: sight for sight in read_sights()}
TOPIC = "a walk along the coast"
WALK = ("a beach", "a waterfall", "a waterfall", "a forest", "a sign")


def ideas(phrases=WALK, seed="0", worn=(), kept=(), **facts):
    scenes = tuple(Scene(f"{phrase}." if phrase else UNCLEAR) for phrase in phrases)
    brief = replace(Brief(scenes, TOPIC), **facts)
    found = Muse(seed, turns(worn)).inspired(brief, [SIGHTS.get(x) for x in phrases], kept)
    return [scene.idea for scene in found.scenes]


def arcs_in(told):
    arcs = (arc.split(" / ") for arc in ideas_on(TOPIC, "arcs"))
    return [arc for arc in arcs if any(part in idea for part in arc for idea in told)]


@pytest.mark.parametrize("name", ["remarks", "moments", "named", "sad", "arcs"])
def test_no_idea_has_a_fact_that_its_subject_lacks(name):
    for subject in read_ideas(name):
        own = words.with_inflections(words.lower_words(subject))
        assert set(ideas_on(subject, name).values()) <= {1, 2, 3}
        for idea in (part for whole in ideas_on(subject, name) for part in whole.split(" / ")):
            idea, blanks = re.subn(r"\bNAMES?\b", "one", idea)
            idea = idea[0].upper() + idea[1:] if blanks else idea
            assert blanks == (name == "named")
            used = set(words.lower_words(idea))
            assert re.fullmatch(r"[A-Z](?:[A-Za-z ,-]|'s)+\.", idea)
            assert used & (words.MUST_BE_GIVEN | words.TIMES) <= own, idea
            assert all(word.islower() or word in subject for word in words.split_words(idea)[1:])
            for pronouns, people in words.GENDERS:
                assert not used & pronouns or own & (pronouns | people), idea


def test_no_arc_repeats_a_phrase_that_decoding_would_refuse():
    for arc in (arc for topic in read_ideas("arcs") for arc in ideas_on(topic, "arcs")):
        runs = [words.phrases(words.lower_words(part), REPEAT) for part in arc.split(" / ")]
        assert len(runs) == 3 - (arc in ideas_on(NO_TOPIC, "arcs"))
        assert len(set().union(*runs)) == sum(map(len, runs)), arc


def test_the_phrasebook_covers_the_sights_and_the_topics_that_are_not_sober():
    assert all(read_ideas(name).keys() <= SIGHTS.keys() for name in ("remarks", "named", "sad"))
    assert len(read_ideas("remarks")) > 0.95 * len(SIGHTS)
    groups = tomllib.loads((resources.ROOT / "prompts" / "topics.toml").read_text("utf-8"))
    light = {
        subject
        for group, topics in groups.items()
        for name, entry in topics.items()
        for subject in (group, name)
        if not entry.get("sober")
    }
    assert read_ideas("arcs").keys() == light | {NO_TOPIC}
    for topic, phrase in (subject.split(" / ") for subject in read_ideas("moments")):
        assert topic in light
        assert phrase in SIGHTS


@settings(max_examples=30)
@given(st.text(max_size=5))
def test_a_story_closes_the_arc_that_it_opens_and_has_no_idea_twice(seed):
    told = ideas(seed=seed)
    assert any(told[0].startswith(a) and told[-1].endswith(z) for a, _, z in arcs_in(told))
    assert told[1] != told[2]
    assert {told[1], told[2]} <= {idea for idea, *_ in remarks_on(SIGHTS["a waterfall"], TOPIC)}


def test_a_sight_is_told_as_a_moment_of_its_own_occasion():
    party, moments = ("a room", "a group photo", "a room"), "a wedding / a group photo"
    assert ideas(party, topic="a wedding")[1] in ideas_on(moments, "moments")
    assert ideas(party, topic="")[1] in ideas_on("a group photo", "remarks")


def test_a_bridge_stands_in_for_an_unclear_photo():
    told = ideas(("a beach", None, "a forest"))
    assert told[1] in [bridge for _, bridge, _ in arcs_in(told)]


def test_the_users_words_come_before_any_idea():
    captioned = tuple(Scene(f"{x}.", caption="ours" * (i == 1)) for i, x in enumerate(WALK))
    for told in (ideas(hint="a day off"), ideas(kept=[1]), ideas(scenes=captioned)):
        assert not arcs_in(told)
        assert told[3]
    assert ideas(kept=[1])[1] == ideas(scenes=captioned)[1] == ideas(hint="a day off")[0] == ""


@pytest.mark.parametrize("tagged", [0, 2])
def test_a_tagged_photo_of_a_thing_gets_no_idea(tagged):
    scenes = tuple(Scene(f"{x}.", people=("Ana",) * (i == tagged)) for i, x in enumerate(WALK))
    told = ideas(scenes=scenes)
    assert [i for i, idea in enumerate(told) if not idea] == [tagged]
    assert bool(arcs_in(told)) == (tagged == 2)


def tagged(phrase, *people):
    scenes = (Scene("A church."), Scene(f"{phrase}.", people=people), Scene("A cake."))
    return Brief(scenes), ideas(("a church", phrase, "a cake"), scenes=scenes)[1]


@pytest.mark.parametrize(
    ("people", "blank", "listed"),
    [
        (["Ana Silva"], "NAME", "Ana"),
        (["Aunt Nina", "Dr. Roy"], "NAMES", "Aunt Nina and Dr. Roy"),
        (["Ana Silva", "Ana Berg", "Luis"], "NAMES", "Ana Silva, Ana Berg and Luis"),
        ([r"\1 {NAME}"], "NAME", r"\1 {NAME}"),
    ],
)
def test_a_tagged_bride_is_told_by_name(people, blank, listed):
    _, idea = tagged("a bride", *people)
    assert idea.replace(listed, blank) in ideas_on("a bride", "named")


def test_a_name_in_an_idea_reaches_neither_the_title_nor_another_sentence():
    brief, idea = tagged("a bride", "Ana")
    brief = brief.with_idea(1, idea)
    own, later, title = (vocabulary(Lexicon({}), brief, i, False) for i in (1, 2, None))
    assert "Ana" in own.names - later.names - title.names
    assert "ana" not in {*own.risks, *later.risks, *title.risks}


def test_the_relevance_critic_takes_the_tagged_person_for_the_bride():
    def score(line, caption=""):
        brief = Brief((Scene("A bride.", people=("Ana",), caption=caption),))
        return relevance_score(line, Vocabulary({}, frozenset()), brief, 0)

    apart = "Ana smiled at the lovely bride."
    assert score(apart) < score("Ana was a lovely bride.") == score(apart, "Ana with the bride")


def test_an_opening_that_names_the_sight_stands_alone():
    topic = "a visit to a waterfall"
    openings = {arc.split(" / ")[0] for arc in ideas_on(topic, "arcs")}
    firsts = [ideas(("a waterfall", "a sign"), str(seed), topic=topic)[0] for seed in range(20)]
    assert any(first in openings for first in firsts)
    assert not any("waterfall" in first.split(". ")[0] for first in set(firsts) - openings)


def test_the_best_ideas_are_told_first():
    grades = ideas_on("a car", "remarks")
    told = [ideas(("a road", "a car", "a lake"), str(seed), topic="")[1] for seed in range(20)]
    assert {grades[idea] for idea in told} == {3} < set(grades.values())


def test_a_grave_among_the_sights_rules_out_an_arc():
    assert not arcs_in(ideas(("a beach", "a forest", "a cemetery")))


def test_a_sad_idea_has_no_word_that_a_sober_story_would_refuse():
    for phrase in read_ideas("sad"):
        used = set(words.lower_words(read_ideas("sad")[phrase]))
        assert used.isdisjoint(words.CHEERFUL), phrase
        assert used.isdisjoint(words.PARTING) or words.DEATH & set(words.lower_words(phrase))


def test_a_day_that_is_only_sober_gets_quiet_ideas_that_do_not_call_it_sad():
    scenes, sights = (Scene("A sight."),) * len(WALK), [SIGHTS[phrase] for phrase in WALK]

    def told(mood):
        briefs = (Muse(str(seed), mood=mood).inspired(Brief(scenes), sights) for seed in range(20))
        return {scene.idea for brief in briefs for scene in brief.scenes} - {""}

    assert told(Mood.SOBER) and told(Mood.SOBER).isdisjoint(told(Mood.ORDINARY))
    assert words.SORROW.isdisjoint(words.lower_words(" ".join(told(Mood.SOBER))))
    assert words.SORROW.intersection(words.lower_words(" ".join(told(Mood.GRIEF))))


def test_an_unknown_occasion_is_not_taken_for_a_happy_one():
    assert words.CHEERFUL.isdisjoint(words.lower_words(read_ideas("arcs")[NO_TOPIC]))


@settings(max_examples=30)
@given(st.text(max_size=5))
def test_a_neutral_story_gets_no_idea_with_a_teller(seed):
    told = ideas(seed=seed, voice="neutral")
    assert all(told)
    assert words.PRONOUNS.isdisjoint(words.lower_words(" ".join(told)))


@settings(max_examples=30)
@given(st.text(max_size=5))
def test_a_lone_teller_is_never_one_of_us(seed):
    told = ideas(("someone posing", "someone walking", "people talking"), seed, voice="I")
    assert all(told)
    assert not re.search("of us|each other", " ".join(told))


def test_what_has_been_read_does_not_come_again_even_in_another_voice():
    first = ideas()
    read = [re.sub(r"\b[Ww]e\b", "I", idea) for idea in first]
    assert set(ideas(worn=read)).isdisjoint(first)


def test_a_line_is_traced_to_its_ideas_unless_it_was_written_afresh():
    told = ideas()
    lines = [f"Soon {idea.lower().replace('. ', ', and ')}" for idea in told]
    lines[2] = "Pia dropped her hat in the waterfall."
    found = traced(Brief((Scene(),) * len(WALK), TOPIC), [SIGHTS[x] for x in WALK], lines)
    assert [scene.idea for scene in found.scenes] == [*told[:2], "", *told[3:]]


def test_only_a_sentence_with_room_gets_two_clauses():
    remarks = [ideas(("a beach",) * 3, str(seed), hint="a day off") for seed in range(20)]
    first, middle, last = (sum("," in told[i] for told in remarks) for i in range(3))
    assert first == last == 0
    assert middle > 15


def test_an_ideas_words_are_for_its_own_sentence_and_are_no_facts():
    scenes = (Scene("Rocks.", idea="Our uncle thought of pancakes."), Scene("Rocks."))
    here, there = (vocabulary(Lexicon({}), Brief(scenes), i, False).risks for i in (0, 1))
    assert (here["pancakes"], "uncle" in here, "pancakes" in there) == (0, False, False)
    story = Brief(scenes[:1]), ["We thought of pancakes, happily."], ""
    assert learn_lexicon([story] * 9).free_words.keys() == {"happily"}


def test_the_story_critic_wants_the_idea_and_allows_its_echo():
    idea, others = "We left with clear heads.", ["We came to clear our heads."]
    assert idea_score("I left with a clear head.", idea) < idea_score(idea, idea)
    assert idea_score("We left with clear heads under a blue sky.", idea) < idea_score(idea, idea)
    assert idea_score("The rocks were nice.", idea) == 0
    plain, inspired = (Brief((Scene(), Scene("Rocks.", idea=x))) for x in ("", idea))
    assert story_score(idea, inspired, 1, others) > story_score(idea, plain, 1, others)
