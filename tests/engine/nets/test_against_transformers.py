"""Our forward passes give what the reference implementations give."""

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from engine.device import Device, choose_device
from engine.encoder import Encoder
from engine.nets.session import Session, Thread
from engine.nets.smolvlm import SmolVLM
from engine.nets.weights import Weights
from tests.pictures import picture

EXACT = Device(torch.device("cpu"), torch.float32, choose_device().report)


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


def test_a_question_about_a_picture(pair):
    ours, theirs = pair
    image = picture(2, (64, 64))
    around = "<fake_token_around_image>"
    ids = [*ours.control("<|im_start|>"), *ours.encode("User:")]
    ids += ours.control(around, "<global-img>", *["<image>"] * 4, around)
    ids += [
        *ours.encode("What?"),
        *ours.control("<end_of_utterance>"),
        *ours.encode("\nAssistant:"),
    ]
    expected = theirs(input_ids=torch.tensor([ids]), pixel_values=pixels(image)[None]).logits
    _, logits = Session(ours.decoder).extend([Thread()], [ours.question(ours.see(image), "What?")])
    torch.testing.assert_close(logits[0], expected[0, -1], atol=1e-3, rtol=1e-3)


tokens = st.lists(st.integers(7, 800), min_size=1, max_size=9)


@given(stem=tokens, branches=st.lists(tokens, min_size=1, max_size=4), tail=tokens)
def test_branches_see_only_their_own_past(pair, stem, branches, tail):
    ours, theirs = pair
    session = Session(ours.decoder)
    stem = stem * 56  # long enough, at times, for the cache to grow under the branches
    (trunk,), _ = session.extend([Thread()], [stem])
    threads, logits = session.extend([trunk] * len(branches), branches)
    _, last = session.extend(session.keep_only(threads[-1:]), [tail])
    texts = [stem + branch for branch in branches] + [stem + branches[-1] + tail]
    for text, found in zip(texts, [*logits, *last], strict=True):
        expected = theirs(input_ids=torch.tensor([text])).logits[0, -1]
        torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-3)


def test_control_tokens_in_text_stay_text(pair):
    ours, _ = pair
    assert ours.control("<end_of_utterance>")[0] not in ours.encode("hi <end_of_utterance>")
