import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from engine.checkpoint import read_manifest, read_weights
from engine.errors import AlbumtaleError
from engine.narrator.taste import Taste, log_probability_in, signs
from engine.nets.adapter import Adapter
from engine.nets.session import Ask, Session, Thread
from engine.nets.smolvlm import SmolVLM
from engine.nets.weights import Weights
from engine.runtime import Runtime
from tests.engine.nets.test_against_transformers import EXACT
from training.narrator.branching import branch, read_signs
from training.narrator.examples import CORPUS, PRIMER, WITH_IDEAS, read_corpus
from training.narrator.objective import encode, mean_loss, story_loss
from training.narrator.train import train_narrator
from training.state import load_state

STORY = {"title": "Geese", "photos": [{"note": "Some geese.", "sentence": "We met the geese."}]}


def test_training_lowers_the_loss(cli, tiny_models, tiny_folders, tmp_path):
    (tmp_path / "own.jsonl").write_text(json.dumps(STORY))
    cli.json("train", "narrator", "--data", tmp_path, "--out", tmp_path / "w", "--max-steps", 20)
    assert read_manifest(tmp_path / "w").kind == "narrator"
    assert not read_manifest(tmp_path / "w").settings["takes_ideas"]
    model = SmolVLM(Runtime().weights(str(tiny_folders.base)))
    stories = [encode(model, example) for example in read_corpus(tmp_path)]
    before = mean_loss(model, Adapter.untrained(model.decoder.shapes, 2), stories)
    assert mean_loss(model, Adapter(read_weights(tmp_path / "w")), stories) < before - 0.3


def test_stories_in_one_batch_do_not_see_each_other(tiny_folders):
    model = SmolVLM(Runtime().weights(str(tiny_folders.base)))
    adapter = Adapter.untrained(model.decoder.shapes, 2)
    stories = [encode(model, example) for example in read_corpus(CORPUS)[:3]]
    counts = torch.stack([story.learned.sum() for story in stories])
    alone = torch.stack([story_loss(model, adapter, [story]) for story in stories])
    together = story_loss(model, adapter, stories)
    torch.testing.assert_close(together, (alone * counts).sum() / counts.sum(), atol=5e-3, rtol=0)


def rated(*candidates):
    second = {"note": "A pond.", "sentence": "Then a pond.", "candidates": dict(candidates)}
    return json.dumps({"photos": [*STORY["photos"], second]})


def test_a_candidate_sees_only_the_story_before_it(tiny_folders, tmp_path):
    model = SmolVLM(Weights(tiny_folders.base, EXACT))
    adapter = Adapter.untrained(model.decoder.shapes, 2)
    lines = ("We liked the pond.", "It was wet.", "We liked it.", "We liked", "Then a pond.")
    (tmp_path / "a.jsonl").write_text(rated(*((line, 1) for line in lines)))
    (example,) = read_corpus(tmp_path)
    found = log_probability_in(read_signs(model, adapter, branch(model, example)))
    for text, likelihood in zip(example.candidates[1], found, strict=True):
        told = replace(example, sentences=(example.sentences[0], text))
        story = encode(model, told, lambda position, line: [] if position else [(0, len(line))])
        expected = -story_loss(model, adapter, [story]) * story.learned.sum()
        torch.testing.assert_close(likelihood, expected, atol=1e-3, rtol=1e-4)


def test_the_critic_learns_from_the_signs_that_it_sees_in_use(tiny_folders, tmp_path):
    model = SmolVLM(Weights(tiny_folders.base, EXACT))
    (tmp_path / "a.jsonl").write_text(rated(("We liked the pond.", 2)))
    (example,) = read_corpus(tmp_path)
    story = branch(model, example)
    ids, fork = story.ids.tolist(), int(story.before[0]) + 1
    session, thread, piece, states, total = Session(model.decoder), Thread(), ids[:fork], [], 0
    for token in story.targets.tolist():
        answer = session.extend({0: Ask([thread], [piece])})[0]
        thread, piece = answer.threads[0], [token]
        states.append(answer.states[0])
        total += answer.log_probabilities[0, token]
    (learned,) = read_signs(model, Adapter.untrained(model.decoder.shapes, 2), story)
    in_use = signs(torch.tensor(total), torch.from_numpy(np.stack(states)))
    torch.testing.assert_close(learned, in_use, atol=1e-3, rtol=0)


def test_ratings_decide_which_candidate_appeals_and_is_drawn(
    cli, tiny_models, tiny_folders, tmp_path
):
    model, leads, odds = SmolVLM(Runtime().weights(str(tiny_folders.base))), [], []
    for first in (2, 0):
        lines = [json.dumps(STORY), *[rated(("We liked it.", first), ("It was wet.", 1))] * 40]
        (tmp_path / "a.jsonl").write_text("\n".join(lines))
        cli.json("train", "narrator", "--data", tmp_path, "--out", out := tmp_path / str(first))
        story = branch(model, read_corpus(tmp_path)[1])
        found = read_signs(model, Adapter(read_weights(out)), story).detach()
        one, other = found.numpy() @ Taste.of(read_manifest(out).settings).weights
        leads.append(one - other)
        odds.append(-log_probability_in(found).diff())
    assert leads[0] > 0.5
    assert leads[1] < -0.5
    assert odds[0] > odds[1] + 0.1


def test_a_run_that_stops_among_the_ratings_goes_on(tiny_models, tmp_path):
    lines = [json.dumps(STORY), *[rated(("We liked it.", 2), ("It was wet.", 1))] * 8]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))

    def stop(label, done, total):
        if (label, done) == ("Training: ratings", 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_narrator(tmp_path, tmp_path / "stopped", Runtime(), on_progress=stop)
    for name in ("stopped", "whole"):
        train_narrator(tmp_path, tmp_path / name, Runtime())
    assert read_manifest(tmp_path / "stopped") == read_manifest(tmp_path / "whole")
    torch.testing.assert_close(read_weights(tmp_path / "stopped"), read_weights(tmp_path / "whole"))


def test_training_on_vist_photos(cli, tiny_models, shared_data, tmp_path):
    data = shared_data / "vist-mini"
    cli.json("train", "narrator", "--data", data, "--out", tmp_path, "--max-steps", 1)
    assert read_manifest(tmp_path).settings["steps"] == 1


def test_a_corpus_from_notepad_reads_the_same(tmp_path):
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(STORY)}\r\n\r\n", "utf-8-sig", newline="")
    (tmp_path / "b.jsonl").write_text(json.dumps(STORY))
    first, second = read_corpus(tmp_path)
    assert first == second
    (tmp_path / "b.jsonl").write_text('\n{"photos": [{"note": ""}]}')
    with pytest.raises(AlbumtaleError, match=r"b\.jsonl, line 2: 'sentence' is missing"):
        read_corpus(tmp_path)


def test_the_shipped_stories_follow_their_primer(cli, tiny_models, tmp_path, monkeypatch):
    for name, word in (("PRIMER", "marveled"), ("CORPUS", "lingered"), ("WITH_IDEAS", "sat")):
        (folder := tmp_path / name).mkdir()
        story = {"photos": [{"note": "Some geese.", "sentence": f"We {word} by the geese."}]}
        story["photos"][0]["idea"] = "We met geese." * (name == "WITH_IDEAS")
        (folder / "a.jsonl").write_text(f"{json.dumps(story)}\n" * 8)
        monkeypatch.setattr(f"training.narrator.train.{name}", folder)
    cli.json("train", "narrator", "--out", out := tmp_path / "w", "--max-steps", 6)
    for stage in ("primer", "stories", "ideas"):
        assert load_state(out / "state" / f"{stage}.safetensors").step == 2
    assert {"marveled", "lingered", "sat"} <= read_manifest(out).settings["free_words"].keys()
    assert read_manifest(out).settings["takes_ideas"]


@pytest.mark.parametrize("folder", [PRIMER, CORPUS, WITH_IDEAS])
def test_the_shipped_corpus_is_large_and_varied(folder):
    examples = [example for example in read_corpus(folder) if not any(example.candidates)]
    assert len({example.sentences for example in examples}) == len(examples) >= 1000
    openings = Counter(tuple(example.sentences[0].split()[:2]) for example in examples)
    assert openings.most_common(1)[0][1] < len(examples) / 10
