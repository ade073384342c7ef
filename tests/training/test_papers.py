"""Training, using and evaluating both papers' models from the command line."""

import json
import shutil
import sys

import pytest
import timm
import torch
from safetensors.torch import load_file, save_file

from engine.checkpoint import read_manifest, read_weights
from engine.recurrent import backbones
from engine.runtime import Runtime
from tests.training.toys import TINY, TINY_OPTIONS, make_captioned, make_vist
from training.data.features import Extractor
from training.papers import train_paper
from training.run import Job

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="METEOR needs Java")


@pytest.fixture(scope="module")
def features(tmp_path_factory):
    return make_vist(tmp_path_factory.mktemp("features"), features=True)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return make_vist(tmp_path_factory.mktemp("photos"), albums=(2, 1, 1))


@pytest.fixture
def tiny_cnn(tmp_path, monkeypatch):
    """A small random ResNet in place of ResNet-50."""
    folder = tmp_path / "cnn"
    folder.mkdir()
    save_file(timm.create_model("test_resnet").state_dict(), folder / "model.safetensors")
    config = {"architecture": "test_resnet", "pretrained_cfg": {"input_size": [3, 32, 32]}}
    (folder / "config.json").write_text(json.dumps(config))
    monkeypatch.setitem(backbones.CONVNETS, "resnet50", str(folder))
    return load_file(folder / "model.safetensors")


def train(cli, kind, data, out, *options):
    return cli.json("train", kind, "--data", data, "--out", out, *TINY_OPTIONS, *options)


def test_tavst_learns_from_feature_files_and_evaluate_agrees_with_score(cli, features, tmp_path):
    changes = ["hidden=64", "embedding=64", "learning_rate=0.005", "validate_epochs=99"]
    rates = [part for change in [*changes, "rl_epochs=1"] for part in ("--set", change)]
    report = train(cli, "tavst", features, tmp_path / "w", "--max-steps", 70, *rates)
    assert sum(report["steps"].values()) == 70
    found = cli.json("evaluate", "--writer", tmp_path / "w", "--data", features, "--out", tmp_path)
    assert found["bleu_4"] > 70
    assert found["topic"]["bleu_1"] > 60
    assert set(found["sentiment"]["by_event"]) == {"dog", "cake"}
    scored = cli.json("score", tmp_path / "predictions.json", tmp_path / "references.json")
    assert scored.items() <= found.items()


@pytest.mark.parametrize(
    ("kind", "stage"), [("tavst", "joint"), ("tavst", "rl"), ("srt", "adversarial")]
)
def test_an_interrupted_run_ends_at_the_same_weights(features, tmp_path, kind, stage):
    def stop(label, done, total):
        if label.endswith(stage):
            assert done < total
            raise KeyboardInterrupt

    def run(out, on_progress=lambda *_: None):
        job = Job(features, out, Extractor(Runtime(), tmp_path, on_progress), "resnet152", 12)
        train_paper(kind, job, changes=[*TINY, "dropout=0.2", "learning_rate=0.01"])
        return read_weights(out)

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "stopped", stop)
    torch.testing.assert_close(run(tmp_path / "stopped"), run(tmp_path / "whole"), rtol=0, atol=0)


def test_srt_fine_tunes_its_cnn_and_then_tells_stories(cli, photos, tiny_cnn, tmp_path):
    options = ["--backbone", "resnet50", "--preset", "finetune", "--max-steps", 5]
    train(cli, "srt", photos, tmp_path / "w", *options, "--set", "finetune_learning_rate=0.01")
    tuned = read_weights(tmp_path / "w")["backbone.net.conv1.0.weight"]
    assert 0.005 < (tuned - tiny_cnn["conv1.0.weight"]).abs().max() < 0.03
    told = cli.json("tell", *sorted(photos.glob("images/test/*"))[:3], "--writer", tmp_path / "w")
    assert len(set(told["sentences"])) == 3
    assert told["title"]
    assert cli.json("evaluate", "--writer", tmp_path / "w", "--data", photos)["topic"] is None


def test_a_model_trained_on_captions_reads_photos(cli, photos, tiny_models, tmp_path):
    data, out = make_captioned(tmp_path / "captions"), tmp_path / "w"
    report = train(cli, "tavst", data, out, "--max-steps", 3, "--set", "stand_ins=true")
    assert report["stories_left_out"] == 0
    assert read_manifest(out).settings["backbone"] == "siglip2"
    assert cli.json("evaluate", "--writer", out, "--data", photos)["stories"] == 1
    assert cli.json("evaluate", "--writer", out, "--data", data, "--limit", 2)["stories"] == 2


def test_the_narrator_is_evaluated_too(cli, photos, tiny_models):
    assert cli.json("evaluate", "--writer", tiny_models, "--data", photos)["stories"] == 1


def test_mistakes_get_one_line_that_names_the_cause(cli, features, tmp_path, monkeypatch):
    def error(data, *options, kind="tavst"):
        return cli.error("train", kind, "--data", data, "--out", tmp_path / "w", *options)

    assert "needs --data" in cli.error("train", "srt", "--out", tmp_path / "w")
    assert "No such folder" in error(tmp_path / "nowhere")
    assert "holds no stories" in error(tmp_path)
    assert "vgg16 needs the photos" in error(features, kind="srt")
    assert "only siglip2" in error(make_captioned(tmp_path / "captions"), "--backbone", "vgg16")
    assert "Unknown preset" in error(features, "--preset", "huge")
    broken = shutil.copytree(features, tmp_path / "broken")
    (broken / "sis" / "val.story-in-sequence.json").unlink()
    assert "val.story-in-sequence.json" in error(broken)
    (broken / "sis" / "train.story-in-sequence.json").write_text('{"albums": []}')
    assert "'annotations' is missing" in error(broken)
    assert not (tmp_path / "w").exists()
    train(cli, "tavst", features, tmp_path / "w", "--max-steps", 1)
    assert "holds a tavst writer" in error(features, kind="srt")
    assert "holds a run whose" in error(features, "--max-steps", 1)
    monkeypatch.setenv("PATH", "")
    assert "needs Java" in error(features)
    monkeypatch.setitem(sys.modules, "pycocoevalcap", None)
    assert "vist extra" in error(features)


@pytest.mark.real_models
@pytest.mark.parametrize(("name", "width"), [("resnet50", 2048), ("vgg16", 4096), ("siglip2", 768)])
def test_the_real_backbones_give_their_features(photos, name, width):
    pictures = [backbones.load_picture(path) for path in sorted(photos.glob("images/val/*"))[:2]]
    found = backbones.load_backbone(name, Runtime()).embed_photos(pictures)
    assert found.shape == (2, width)
    assert (found[0] != found[1]).any()
