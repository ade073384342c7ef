import json
import re
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import AlbumtaleError
from engine.recurrent import prose
from engine.recurrent.bridge import Bridge
from engine.recurrent.storyteller import Shape
from engine.recurrent.trained import Trained
from engine.recurrent.vocabulary import Vocabulary
from engine.runtime import Runtime
from engine.srt.generator import Generator
from engine.story import Request, Shot
from engine.tavst.model import Tavst
from engine.writers import load_writer

TOKENS = "[male] [female] location organization `` ( we i did n't 's dog cake sea . , ! saw the"
WORDS = Vocabulary.count([TOKENS], 1)
PROSE = re.compile(r"[A-Z](?!.*( [,.!']|  |[,.!]{2}|\bi\b|[\[<`(]|ocation|rganization)).*[.!?]")


@pytest.fixture(params=["tavst", "srt"])
def folder(request, tmp_path, tiny_models):
    """An untrained model that would love to write placeholders."""
    torch.manual_seed(0)
    shape = Shape(4, len(WORDS), 8, 8, 7, topic_words=len(WORDS), iterations=1)
    model = {"tavst": Tavst, "srt": Generator}[request.param](shape)
    model.decoder.word_bias.data[1:8] = 5
    base = Runtime().encoder.fingerprint
    bridge = Bridge.of(torch.randn(9, 4))
    Trained(request.param, "siglip2", "tiny", base, model, WORDS, WORDS, {}, bridge).save(tmp_path)
    return tmp_path


def shots(count, **facts):
    return (Shot(Path("unread.jpg"), np.ones(4, np.float32) / 2, **facts),) * count


@pytest.mark.parametrize("count", [1, 4, 10])
def test_even_identical_photos_get_distinct_sentences_of_ordinary_prose(folder, count):
    drafts = []
    told = load_writer(str(folder), Runtime()).write(Request(shots(count)), drafts.append)
    assert len({prose.words_of(sentence) for sentence in told.sentences}) == count
    assert all(PROSE.fullmatch(sentence) for sentence in told.sentences), told
    assert PROSE.fullmatch(f"{told.title}.")
    assert drafts == [told]


def test_kept_words_stay_and_a_seed_gives_another_story(folder):
    writer = load_writer(str(folder), Runtime())
    first = writer.write(Request(shots(3)))
    keep = {1: first.sentences[0].upper(), 2: "my  own words"}
    again = writer.write(Request(shots(3), keep=keep, keep_title="Mine"))
    assert (again.title, *again.sentences[1:]) == ("Mine", *keep.values())
    assert again.sentences[0] != first.sentences[0]
    assert writer.write(Request(shots(1), keep={0: "Only this."})).sentences == ("Only this.",)
    seeded = writer.write(Request(shots(3), seed=7))
    assert writer.write(Request(shots(3), seed=7)) == seeded != first


@pytest.mark.parametrize("folder", ["srt"], indirect=True)
def test_a_model_without_topics_takes_its_title_from_the_facts(folder):
    request = Request(shots(2, place="Rome", taken=datetime(2019, 5, 4)))
    assert load_writer(str(folder), Runtime()).write(request).title == "Rome, May 2019"


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"base_fingerprint": "x"}, "other weights"), ({"settings": {}}, "damaged")],
)
def test_a_checkpoint_that_does_not_fit_is_refused(folder, change, cause):
    manifest = folder / "writer.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(AlbumtaleError, match=cause):
        load_writer(str(folder), Runtime())


def test_the_bridge_takes_a_photo_to_its_caption_across_a_constant_gap():
    torch.manual_seed(0)
    captions = torch.nn.functional.normalize(torch.randn(50, 64))
    carried = Bridge.of(captions).from_photos(captions + 0.3 * captions.roll(1, 1).mean(0))
    assert torch.cosine_similarity(carried, captions).min() > 0.95


def test_prose_and_tokens_convert_both_ways():
    text = "On Friday, I didn't see Dad's well-known BBQ. We're gonna go!"
    assert prose.tokenise(text).startswith(
        "on friday , i did n't see dad 's well-known bbq . we 're"
    )
    assert prose.as_sentence(prose.tokenise(text)) == text.replace("Dad", "dad")
    assert prose.as_title("fourth of july <unk> july !") == "Fourth of July"


@given(st.lists(st.sampled_from([w for w in WORDS.words if prose.is_prose(w)]), max_size=12))
def test_any_words_make_a_well_formed_sentence(tokens):
    assert PROSE.fullmatch(prose.as_sentence(" ".join([*tokens, "dog", *tokens])))
