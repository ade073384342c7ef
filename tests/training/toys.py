"""Tiny models' inputs, a tiny dataset in each layout, and a stand-in for METEOR."""

import gzip
import json

import numpy as np
import torch

from tests.pictures import make_photo
from training.run import Batch

TINY = ["hidden=16", "embedding=16", "batch_size=4", "min_count=1", "max_words=8"]
TINY_OPTIONS = [part for setting in TINY for part in ("--set", setting)]
SUBJECTS = ["dog", "cake", "beach", "train", "parade", "garden"]


def random_sentences(count, words, max_words):
    sentences = torch.randint(1, words, (count, max_words + 1))
    return sentences * (torch.arange(max_words + 1) < torch.randint(1, max_words + 1, (count, 1)))


def random_batch(shape, stories=3):
    return Batch(
        torch.randn(stories, 5, shape.features),
        random_sentences(stories * 5, shape.words, shape.max_words),
        random_sentences(stories, shape.topic_words or 2, 8),
        ["x" * row for row in range(stories * 5)],
    )


def assert_same_gradients(model, loss, reference):
    torch.testing.assert_close(loss, reference, rtol=1e-4, atol=1e-5)
    parameters = dict(model.named_parameters())
    ours, theirs = (
        dict(
            zip(
                parameters,
                torch.autograd.grad(x, [*parameters.values()], materialize_grads=True),
                strict=True,
            )
        )
        for x in (loss, reference)
    )
    assert any(gradient.any() for gradient in theirs.values())
    torch.testing.assert_close(ours, theirs, rtol=1e-3, atol=1e-5)


def sentences_about(subject):
    return [
        f"[male] and i went to the {subject} .",
        f"the {subject} was in location .",
        f"we did n't leave the {subject} .",
        f"everyone loved the {subject} so much !",
        "it was a great day .",
    ]


def make_vist(folder, features=False, albums=(4, 2, 2)):
    """The official layout, with two stories an album, and photos or AREL's feature files."""
    rng = np.random.default_rng(0)
    (folder / "sis").mkdir(parents=True)
    for split, count in zip(("train", "val", "test"), albums, strict=True):
        files = folder / ("resnet_features/fc" if features else "images") / split
        files.mkdir(parents=True)
        stored = {"albums": [], "images": [], "annotations": []}
        for number, subject in enumerate(SUBJECTS[:count]):
            album = f"{split}{number}"
            stored["albums"].append(
                {"id": album, "title": f"Our {subject}!", "vist_label": subject}
            )
            for place, text in enumerate(sentences_about(subject)):
                photo = f"{album}-{place}"
                if features:
                    vector = rng.random(2048) + 9 * (np.arange(2048) % 30 == 5 * number + place)
                    np.save(files / f"{photo}.npy", vector.astype(np.float32))
                else:
                    make_photo(files / f"{photo}.jpg", None, seed=5 * number + place, size=(64, 48))
                part = {"album_id": album, "photo_flickr_id": photo, "text": text}
                part["worker_arranged_photo_order"] = place
                stored["annotations"] += [[part | {"story_id": f"{album}{n}"}] for n in "ab"]
        stored["annotations"].reverse()
        (folder / "sis" / f"{split}.story-in-sequence.json").write_text(json.dumps(stored))
    return folder


def make_captioned(folder):
    """Each album has a story with captions, and one whose last photo has none."""
    folder.mkdir()
    for split in ("train", "val", "test"):
        with gzip.open(folder / f"{split}.jsonl.gz", "wt") as file:
            for number, subject in enumerate(SUBJECTS * 2):
                captions = [[f"a {subject} number {place}"] for place in range(5)]
                row = {"album_id": f"{split}{number}", "label": subject, "photo_ids": [*"abcde"]}
                row["sentences"] = sentences_about(subject)
                for told in (captions, [*captions[:4], []]):
                    print(json.dumps(row | {"captions": told}), file=file)
    return folder
