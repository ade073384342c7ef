"""Our forward passes give what the reference implementations give."""

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.device import Device, choose_device
from engine.encoder import Encoder
from engine.nets.adapter import Adapter
from engine.nets.cache import Cache, PaddedCache
from engine.nets.session import Ask, Session, Thread
from engine.nets.smolvlm import SmolVLM
from engine.nets.weights import Weights
from tests.pictures import picture

EXACT = Device(choose_device().torch, torch.float32, choose_device().report)
every_cache = pytest.mark.parametrize("cache", [Cache, PaddedCache])


def pixels(image):
    return torch.tensor(np.asarray(image)).permute(2, 0, 1)[None] / 127.5 - 1


@pytest.fixture(scope="module")
def pair(tiny_folders):
    theirs = transformers.SmolVLMForConditionalGeneration.from_pretrained(tiny_folders.base)
    return SmolVLM(Weights(tiny_folders.base, EXACT)), theirs.eval().requires_grad_(False)


def test_siglip(tiny_folders):
    weights = Weights(tiny_folders.encoder, EXACT)
    ours, image = Encoder("tiny", weights), picture(1, (64, 64))
    ids = weights.tokenizer.encode("a dog on a beach").ids
    with torch.no_grad():
        theirs = transformers.SiglipModel.from_pretrained(tiny_folders.encoder)(
            input_ids=torch.tensor([ids + [0] * (64 - len(ids))]), pixel_values=pixels(image)
        )
    np.testing.assert_allclose(ours.embed_photos([image]), theirs.image_embeds, atol=1e-4)
    np.testing.assert_allclose(
        ours.embed_texts(["A Dog on a beach"]), theirs.text_embeds, atol=1e-4
    )


def expected(theirs, text):
    return theirs(input_ids=torch.tensor([text])).logits[0, -1].log_softmax(-1)


tokens = st.lists(st.integers(7, 800), min_size=1, max_size=9)
story = st.tuples(tokens, st.lists(tokens, min_size=1, max_size=4), tokens)


@every_cache
@settings(max_examples=25)
@given(stories=st.dictionaries(st.integers(0, 2), story, min_size=1))
def test_branches_and_lanes_see_only_their_own_past(pair, cache, stories):
    ours, theirs = pair
    session = Session(ours.decoder, 3, cache)
    # Long enough, at times, for the cache to grow under the branches.
    stems = {lane: stem * 42 for lane, (stem, _, _) in stories.items()}
    trunks = session.extend({lane: Ask([Thread()], [stem]) for lane, stem in stems.items()})
    forks = session.extend(
        {i: Ask(trunks[i].threads * len(some), some) for i, (_, some, _) in stories.items()}
    )
    ends = session.extend(
        {i: Ask(forks[i].threads[-1:], [tail], only=True) for i, (*_, tail) in stories.items()}
    )
    for lane, (_, branches, tail) in stories.items():
        texts = [stems[lane] + branch for branch in [*branches, branches[-1] + tail]]
        found = [*forks[lane].log_probabilities, *ends[lane].log_probabilities]
        for text, row in zip(texts, found, strict=True):
            np.testing.assert_allclose(row, expected(theirs, text), atol=1e-3, rtol=1e-3)


@every_cache
def test_an_answer_after_each_token_is_that_of_the_text_so_far(pair, cache):
    ours, theirs = pair
    session, stem = Session(ours.decoder, 2, cache), [9, 8]
    trunks = session.extend({lane: Ask([Thread()], [stem]) for lane in (0, 1)})
    asks = {i: Ask(trunks[i].threads * 2, [[20, 30], [40]], each=bool(i)) for i in (0, 1)}
    last, each = session.extend(asks).values()
    onward = session.extend({1: Ask(each.threads[:1], [[50]])})[1]
    found = [*last.log_probabilities, *each.log_probabilities, *onward.log_probabilities]
    for text, row in zip([[20, 30], [40], [20], [20, 30], [40], [20, 50]], found, strict=True):
        np.testing.assert_allclose(row, expected(theirs, stem + text), atol=1e-3, rtol=1e-3)


def test_a_merged_adapter_does_what_a_separate_one_does(pair, tiny_folders):
    plain, ids = pair[0].decoder, torch.tensor([[2, 50, 60, 70]])
    torch.manual_seed(0)
    adapter = Adapter.untrained(plain.shapes, 2).requires_grad_(False)
    for weight in adapter.parameters():
        weight.normal_(std=0.3)
    merged = SmolVLM(Weights(tiny_folders.base, EXACT), adapter).decoder
    x, positions = plain.embed(ids), torch.arange(4)
    apart = plain.run(x, positions, adapter=adapter.to(plain.device))
    torch.testing.assert_close(merged.run(x, positions), apart, atol=1e-3, rtol=1e-3)
    assert not torch.allclose(plain.run(x, positions), apart, atol=0.1)


def test_control_tokens_in_text_stay_text(pair):
    ours, _ = pair
    assert ours.start[0] not in ours.encode("hi <|im_start|>")
