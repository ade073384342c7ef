import json
from types import SimpleNamespace

import numpy as np
import pytest

from engine.errors import AlbumtaleError
from engine.runtime import Runtime
from tests.pictures import make_photo
from tests.training.toys import make_captioned, make_vist, sentences_about
from training.data import blogs, cache
from training.data.cache import FeatureCache
from training.data.dataset import Split, one_each, read_stories, references_of
from training.data.features import Extractor
from training.data.stories import StandIn

COLOURS = SimpleNamespace(
    fingerprint="colours",
    embed_photos=lambda images: np.array([np.asarray(image).mean((0, 1)) for image in images]),
)


@pytest.fixture
def extractor(tmp_path):
    return Extractor(Runtime(), tmp_path / "cache")


def test_the_official_layout_with_its_quirks(tmp_path, extractor):
    data = make_vist(tmp_path / "vist")
    photos = data / "images" / "train"
    make_photo(photos / "train0-1.png", None)
    (photos / "train0-1.jpg").unlink()
    (photos / "train1-2.jpg").unlink()
    (photos / "train2-0.jpg").write_text("<html>gone</html>")
    stories = read_stories(data, "train", "vgg16", extractor)
    split = Split.extract(stories, lambda: COLOURS, extractor)
    assert len(stories) == 8
    assert [story.title for story in split.stories] == ["our train !"] * 2 + ["our dog !"] * 2
    assert list(split.stories[-1].sentences) == sentences_about("dog")
    assert split.features[split.photos].shape == (4, 5, 3)
    assert "train1" not in one_each(stories, "album")
    assert len(references_of(stories, "album")["train1"]) == 2


def test_vist_mini_has_its_66_stories(shared_data, extractor):
    splits = ("train", "val", "test")
    stories = [
        s for n in splits for s in read_stories(shared_data / "vist-mini", n, "vgg16", extractor)
    ]
    assert len([story for story in stories if all(story.sources) and story.title]) == 66


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        (np.zeros(4096), "4096 numbers, but resnet152 gives 2048"),
        (np.array([{}], object), "not a plain array"),
        (np.full(2048, np.nan), "not finite"),
    ],
)
def test_feature_files_that_do_not_fit_are_named(tmp_path, extractor, features, cause):
    data = make_vist(tmp_path / "vist", features=True)
    np.save(data / "resnet_features" / "fc" / "val" / "val0-3.npy", features)
    with pytest.raises(AlbumtaleError, match=f"val0-3.npy.*{cause}"):
        Split.extract(read_stories(data, "val", "resnet152", extractor), None, extractor)


def test_captioned_stories_keep_held_out_albums_and_test_out_of_training(tmp_path, extractor):
    data = make_captioned(tmp_path / "captions")
    train, val = (read_stories(data, n, "siglip2", extractor, True) for n in ("train", "val"))
    assert {story.album for story in train}.isdisjoint(story.album for story in val)
    assert {story.album[:3] for story in train} == {"tra", "val"}
    assert isinstance(train[1].sources[4], StandIn)
    assert val[1].sources[4] is None


def test_the_cache_resumes_and_survives_a_damaged_shard(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SHARD", 2)
    asked, texts = [], ["a", "bb", "ccc", "a", "dddd"]

    def extract(shard):
        asked.extend(shard)
        return [np.full(2, len(text)) for text in shard]

    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        FeatureCache(tmp_path, "model").get(texts, extract, stop)
    (tmp_path / "model" / "bad.safetensors").write_text("bad")
    found = FeatureCache(tmp_path, "model").get(texts, extract, lambda *_: None)
    assert asked == ["a", "bb", "ccc", "dddd"]
    assert [found[text][0] for text in texts] == [1, 2, 3, 1, 4]


def write_blog(folder, photos):
    """`photos` is a list for each post of (file, sentences)."""
    images = [
        {
            "docpath": f"/crawl/post{post}",
            "filename": f"/data/author/nyc/img/{name}",
            "sentences": [{"raw": sentence, "tokens": []} for sentence in sentences],
        }
        for post, entries in enumerate(photos)
        for name, sentences in entries
    ]
    (folder / "nyc.json").write_text(json.dumps({"dataset": "nyc", "images": images}))


def test_blog_posts_are_split_and_cut_into_fives(tmp_path, extractor, monkeypatch):
    monkeypatch.setattr(blogs, "_choose", lambda entries, _: {e: e[1][0] for e in entries})
    (tmp_path / "img").mkdir()
    make_photo(tmp_path / "img" / "a.jpg", None)
    posts = [[("a.jpg", [f"{post} {n}"]) for n in range(12)] for post in range(10)]
    write_blog(tmp_path, [*posts, posts[0][:4], [("gone.jpg", ["x"])] * 5])
    splits = [read_stories(tmp_path, n, "vgg16", extractor) for n in ("train", "val", "test")]
    assert [len(stories) for stories in splits] == [16, 2, 2]
    assert len({story.text for stories in splits for story in stories}) == 20
    assert [sentence.split()[1] for sentence in splits[1][1].sentences] == [*"56789"]


@pytest.mark.real_models
def test_a_blog_photo_gets_the_sentence_nearest_to_its_labels(tmp_path, shared_data, extractor):
    (tmp_path / "img").mkdir()
    photo = shared_data / "vist-mini" / "images" / "train" / "2385391331.jpg"
    (tmp_path / "img" / "a.jpg").write_bytes(photo.read_bytes())
    sentences = ["The pasta was delicious.", "They built a dam.", "My cat slept."]
    write_blog(tmp_path, [[("a.jpg", sentences)] * 5])
    (story,) = read_stories(tmp_path, "test", "vgg16", extractor)
    assert story.sentences[0] == "they built a dam ."
