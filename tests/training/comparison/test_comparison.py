import json

import pytest

from tests.pictures import make_photo
from training.comparison.page import blind_pairs
from training.comparison.tally import wilson


@pytest.fixture
def files(tmp_path):
    for i in range(6):
        make_photo(tmp_path / f"{i}.jpg", None, seed=i)
    for name in ("ours", "theirs"):
        stories = [{"photos": [f"{i}.jpg"], "sentences": [f"<b>{name[:2]} {i}"]} for i in range(6)]
        (tmp_path / f"{name}.json").write_text(json.dumps(stories))
    return tmp_path / "ours.json", tmp_path / "theirs.json"


def test_the_page_is_blind_balanced_and_escaped(cli, files, tmp_path):
    assert cli.json("study", *files, "--out", tmp_path / "s")["pairs"] == 6
    page = (tmp_path / "s" / "study.html").read_text()
    assert "&lt;b&gt;ou 3" in page
    assert not any(secret in page for secret in ("<b>", "ours", "theirs", str(tmp_path)))
    assert sorted(pair.first_is for pair in blind_pairs(*files, 0)) == list("AAABBB")
    assert "already" in cli.error("study", *files, "--out", tmp_path / "s")


def test_a_reader_who_prefers_our_words_counts_for_us(cli, files, tmp_path):
    cli.json("study", *files, "--out", tmp_path / "s")
    answers = {"1/expressiveness": "tie"}
    for number, pair in enumerate(blind_pairs(*files, 0), 1):
        answers[f"{number}/relevance"] = "A" if "ou" in pair.a[0] else "B"
    name = json.loads((tmp_path / "s" / "key.json").read_text())["study"]
    saved = tmp_path / "answers.json"
    saved.write_text(json.dumps({"study": name, "answers": answers}))
    counts = cli.json("tally", tmp_path / "s", saved)
    assert (counts["relevance"]["first"], counts["relevance"]["share"]) == (6, 100)
    assert (counts["expressiveness"]["ties"], counts["expressiveness"]["share"]) == (1, 50)
    saved.write_text(json.dumps({"study": "other", "answers": answers}))
    assert "another study" in cli.error("tally", tmp_path / "s", saved)


def test_wilson_interval():
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0.0, 10) == pytest.approx((0.0, 0.2775), abs=1e-4)
