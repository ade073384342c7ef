"""What is counted from the user's stories, without a model."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.story import Shot
from training.learning.habits import find_habits
from training.learning.lessons import Lesson, set_aside, tidy, voice_of
from training.learning.verdict import Verdict, matches, slack
from training.learning.wording import Wording


def lesson(number, *lines, album=None, own=True, **facts):
    shots = (Shot(Path(), **facts),) * len(lines)
    album = number if album is None else album
    return Lesson(number, album, (), shots, tuple(map(tidy, lines)), (own,) * len(lines))


def habits_of(*lines, **facts):
    """Of eight stories that each put another word in place of {}."""
    things = ["boat", "dog", "cake", "hill", "tree", "road", "bird", "lake"]
    lessons = [lesson(n, *(x.format(t) for x in lines), **facts) for n, t in enumerate(things)]
    return find_habits(lessons, Wording(lessons))


@pytest.mark.parametrize(
    ("typed", "tidied"),
    [
        ("we didn’t stop. i was “glad” 😀", "We didn't stop. I was glad."),
        ("Wow!!!  A boat…", "Wow! A boat."),
        ("A boat--and a dog,", "A boat — and a dog."),
        ("🎉 ...", ""),
    ],
)
def test_tidy(typed, tidied):
    assert tidy(typed) == tidied


@given(st.text() | st.text("ab .!", min_size=400))
def test_any_text_becomes_one_bounded_line(text):
    line = tidy(text)
    assert len(line) < 320
    assert "\n" not in line
    assert not line or line[-1] in ".!?"


@pytest.mark.parametrize(
    ("line", "opening"),
    [
        ("Dear diary, today I saw a {}.", "Dear diary,"),
        ("Dear Diary: a {}.", "Dear Diary:"),
        ("Once upon a time, a {}.", "Once upon a time,"),
        ("Ahoy! {}s ahead.", "Ahoy!"),
        ("Lo and behold {}s.", "Lo and behold"),
        ("We saw a {}.", ""),
        ("Dear Emma, a {}.", ""),
        ("Emma, look! A {}.", ""),
        ("Emma and I saw a {}.", ""),
        ("Another waterfall. And a {}.", ""),
        ("Sunday, so a {}.", ""),
    ],
)
def test_an_opening_is_kept_unless_it_states_a_fact(line, opening):
    assert habits_of(line, "{}s came next.").opening == opening


def test_shape_and_closing():
    habits = habits_of("{}! Big.", "{}s? Yes.", "{}. Done. Goodnight, diary.")
    assert (habits.shortest, habits.sentences, habits.stops) == (2, 2, ".!?")
    assert habits.closing == "Goodnight, diary."


def test_only_the_users_own_lines_count():
    assert habits_of("Wow! A {}!", own=False) == find_habits([], Wording([]))


def test_names_places_and_things_never_become_free():
    line = "Honestly, {} and Magic, rex, the zorbmobile and sweet fans were splendiferously cute."
    habits = habits_of(line, place="Sweet Springs")
    assert {*habits.words, *habits.lively_words} == {"honestly", "splendiferously", "cute"}


def test_a_word_from_one_album_is_not_ordinary():
    lessons = [lesson(n, "We met zorblax by a tarn.", album=1) for n in range(5)]
    wording = Wording([*lessons, lesson(9, "Another tarn, with Anna.")])
    assert "tarn" in wording.ordinary
    assert not {"zorblax", "anna"} & wording.ordinary


def test_a_word_that_only_ever_comes_first_may_be_a_name():
    lines = ["Rose ran off.", "Boat ahead.", "Stopped here.", "Look, a boat.", "Tower."]
    assert Wording([lesson(1, *lines)], notes=["A tower."]).unlearned == {"rose"}


def test_voice():
    assert voice_of(["I'm here.", "My hat.", "We left."]) == "I"
    assert voice_of(["A hat."], otherwise="we") == "we"


@given(count=st.integers(10, 40), seen=st.sets(st.integers(0, 39), max_size=5))
def test_some_are_set_aside_that_the_rival_never_saw(count, seen):
    lessons = [lesson(n, "A boat.") for n in range(count)]
    taught, aside = set_aside(lessons, seen)
    assert 2 <= len(aside) <= min(5, count / 4)
    assert sorted([*taught, *aside], key=lambda x: x.id) == lessons
    assert not seen & {x.id for x in aside}


def test_matches_rank_a_sentences_own_photo():
    photos = np.eye(3)
    assert matches(np.array([[3, 2, 1], [3, 2, 1], [3, 2, 1]]), [0, 1, 2], photos).tolist() == [
        1,
        0.5,
        0,
    ]


@pytest.mark.parametrize(
    ("loss", "fall", "better"),
    [(2.0, [0.1, -0.1] * 8, True), (3.0, [0.0] * 16, False), (2.0, [0.02] * 16, False)],
)
def test_better_means_closer_and_no_less_true(loss, fall, better):
    before = np.full(16, 0.8)
    after = before - fall
    verdict = Verdict((), (), "we", (3.0, loss), (0.8, after.mean()), slack(before, after))
    assert verdict.better == better
