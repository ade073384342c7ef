from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from engine.recurrent import gru
from engine.recurrent.beam import Rules, search
from engine.recurrent.decoder import Decoder, draw, likeliest
from tests.training.tavst.plain import nll, unroll


def test_the_recurrence_is_torchs_gru_and_has_the_right_gradients():
    torch.manual_seed(0)
    cell = torch.nn.GRU(2, 3).double()
    packed = torch.nn.utils.rnn.pack_sequence([torch.randn(n, 2).double() for n in (4, 2, 1)])
    start = torch.randn(3, 3).double().requires_grad_()
    gates = packed.data @ cell.weight_ih_l0.T + cell.bias_ih_l0
    inputs = gates, start, cell.weight_hh_l0, cell.bias_hh_l0, packed.batch_sizes.tolist()
    torch.testing.assert_close(gru.run(*inputs), cell(packed, start[None])[0].data)
    assert torch.autograd.gradcheck(gru.run, inputs)


@pytest.fixture
def decoder():
    torch.manual_seed(0)
    decoder = Decoder(words=5, embedding=4, hidden=6, max_words=3, dropout=0, context=2)
    decoder.embedding.data *= 20
    return decoder


def test_a_wide_beam_ranks_every_sentence_as_enumeration_does(decoder):
    contexts = torch.randn(2, 2)
    every = [[*s, 0, 0, 0][:4] for n in (1, 2, 3) for s in product((2, 3, 4), repeat=n)]
    every = torch.tensor(every)
    sentences, scores = search(decoder, decoder.about(contexts), 50)
    for context, found, score in zip(contexts, sentences, scores, strict=True):
        words, logits, _, mask = unroll(decoder, torch.zeros(39, 6), context.expand(39, 2), every)
        expected = (-nll(words, logits) * mask).sum(1).sort(descending=True)
        torch.testing.assert_close(score[:39], expected.values)
        assert found[:39].equal(every[expected.indices])
        assert score[39:].isneginf().all()


def test_a_beam_of_one_is_greedy(decoder):
    cue = decoder.about(5 * torch.randn(20, 2))
    assert search(decoder, cue, 1)[0][:, 0].equal(decoder.write(cue)[0])


def test_the_beam_keeps_its_rules(decoder):
    rules = Rules(torch.tensor([0, 0, 0, 0, -torch.inf]), 3, torch.arange(5) == 2)
    sentences, scores = search(decoder, decoder.about(torch.randn(1, 2)), 9, rules)
    found = {tuple(sentence[:3].tolist()) for sentence in sentences[scores.isfinite()]}
    assert found == {(3, 3, 3), (2, 3, 3), (3, 2, 3), (3, 3, 2)}


def test_guidance_favours_what_the_cue_adds_to_a_neutral_one(decoder):
    contexts = 3 * torch.randn(2, 2)
    rules = Rules(neutral=decoder.about(contexts[1:]), guidance=0.5)
    sentences, scores = search(decoder, decoder.about(contexts[:1]), 3, rules)
    words, logits, _, mask = unroll(decoder, torch.zeros(2, 6), contexts, sentences[0, [0, 0]])
    guided = 1.5 * logits[:1] - 0.5 * logits[1:]
    torch.testing.assert_close(scores[0, 0], -nll(words[:1], guided)[mask[:1]].sum())


@given(st.integers(1, 300))
def test_the_likeliest_word_is_the_argmax(words):
    logits = torch.randn(7, words, generator=torch.Generator().manual_seed(words))
    assert likeliest(logits).equal(logits.argmax(1))


def test_words_are_drawn_as_often_as_the_softmax_says():
    torch.manual_seed(0)
    logits = 2 * torch.randn(150)
    shares = draw(logits.expand(20_000, -1)).bincount(minlength=150) / 20_000
    torch.testing.assert_close(shares, logits.softmax(0), atol=0.01, rtol=0)
