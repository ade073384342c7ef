import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.rouge.rouge import Rouge, my_lcs

from training.metrics.consistency import polarity, repetition, sentiment
from training.metrics.java import coco_tokenise, meteor
from training.metrics.scores import Scores, common_subsequence, intervals

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="METEOR needs Java")
PREDICTIONS = {"a": "we went to the park today .", "b": "the  cake was big !", "c": ""}
REFERENCES = {
    "a": ["today we went to the zoo .", "we walked to the park ."],
    "b": ["the cake was huge !"],
    "c": ["a café ||| by\nthe sea"],
}


@needs_java
def test_arels_output_gives_its_seven_saved_scores(cli, shared_data):
    folder = shared_data / "vist" / "published"
    found = cli.json("score", folder / "arel-predictions.json", folder / "test-references.json")
    saved = json.loads((folder / "arel-scores.json").read_bytes())
    assert found == pytest.approx({name.lower(): 100 * x for name, x in saved.items()}, abs=1e-6)


@needs_java
def test_arels_output_gives_the_known_meteor_under_the_coco_protocol(cli, shared_data):
    folder = shared_data / "vist" / "published"
    files = folder / "arel-predictions.json", folder / "test-references.json"
    assert cli.json("score", *files, "--protocol", "coco")["meteor"] == pytest.approx(
        14.37, abs=0.005
    )


@needs_java
def test_odd_texts_score_as_in_the_coco_scorer_and_lie_within_their_intervals():
    scores = Scores(PREDICTIONS, REFERENCES, "album")
    found, listed = scores.overall(), {key: [text] for key, text in PREDICTIONS.items()}
    bleus = Bleu(4).compute_score(REFERENCES, listed, verbose=0)[0]
    assert [found[f"bleu_{n}"] / 100 for n in range(1, 5)] == pytest.approx(bleus)
    assert found["rouge_l"] / 100 == pytest.approx(Rouge().compute_score(REFERENCES, listed)[0])
    for name, (low, high) in intervals(scores.resampled()).items():
        assert low < found[name] < high


@needs_java
def test_meteor_in_bulk_is_meteor_one_at_a_time_and_knows_synonyms():
    texts, scorer = (
        ["the big dog", "the large dog", "the green dog", "the big dog"],
        meteor("album"),
    )
    bulk = scorer.evaluate(scorer.statistics(texts, [["the big dog"]] * 4))[0]
    single = [scorer.evaluate(scorer.statistics([t], [["the big dog"]]))[1] for t in texts]
    np.testing.assert_allclose(bulk, single)
    assert bulk[0] > bulk[1] > bulk[2]


@needs_java
def test_the_coco_tokeniser_drops_case_and_punctuation_and_keeps_the_lines():
    assert coco_tokenise(["We didn't\ngo, Café!", "", "Yes."]) == ["we did n't go café", "", "yes"]


@given(st.text("abc", max_size=80), st.text("abcd", max_size=20))
def test_the_common_subsequence_is_the_usual_tables(first, second):
    assert common_subsequence(first, second) == my_lcs(first, second)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "must be an object"),
        ('{"a": [1]}', "must be a text"),
        ('{"a": ["x", "y"]}', "one each"),
        ('{"a": "x", "a": "y"}', "2 times"),
        ('{"z": "x"}', "no reference"),
        (json.dumps({"a": "x " * 2001}), "longer than"),
    ],
    ids=range(7),
)
def test_bad_predictions_get_one_line(cli, tmp_path, text, cause):
    (tmp_path / "p.json").write_text(text)
    (tmp_path / "r.json").write_text(json.dumps(REFERENCES), encoding="utf-16")
    assert cause in cli.error("score", tmp_path / "p.json", tmp_path / "r.json")


def test_sentiment_and_repetition_on_stories_worked_out_by_hand():
    assert [polarity(s) for s in ("a great , happy loss", "a chair", "it was sad")] == [1, 0, -1]
    stories = [["we had great fun .", "We had great fun!"], ["it was sad .", "we were happy ."]]
    assert sentiment(stories, ["party", None]) == {
        "in_story_deviation": 0.5,
        "by_event": {"party": {"score": 2, "stories": 1}},
    }
    assert list(repetition(stories).values()) == [50, 25, 75]
