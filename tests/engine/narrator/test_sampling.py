"""Drawing lines, from a model that finds every token equally likely."""

import numpy as np

from engine.narrator.grammar import Grammar
from engine.narrator.lexicon import Vocabulary
from engine.narrator.sampling import sample_lines
from engine.nets.session import Answer, Thread

TOKENS = {text: i for i, text in enumerate([" Geese", " Swans", " geese", " swans", ".", "\n"])}


def encode(text):
    return [TOKENS[text]] if text in TOKENS else []


def answer(rows):
    flat = np.full((rows, len(TOKENS)), -np.log(len(TOKENS)))
    return Answer([Thread()] * rows, flat, np.zeros((rows, 1)))


def lines(tired):
    grammar = Grammar(encode, Vocabulary({"geese": 0, "swans": 0}, frozenset()), ())
    steps = sample_lines(answer(1), grammar, 60, 1.0, np.random.default_rng(0), tired)
    try:
        ask = next(steps)
        while True:
            ask = steps.send(answer(len(ask.threads)))
    except StopIteration as end:
        return end.value


def test_a_tired_word_is_drawn_less_but_is_no_less_likely():
    geese = TOKENS[" geese"]
    fresh, tired = lines([]), lines([geese])
    shares = [np.mean([t == geese for x in some for t in x.tokens]) for some in (fresh, tired)]
    assert 0 < shares[1] < 0.75 * shares[0]
    np.testing.assert_allclose([line.fluency for line in tired], -np.log(len(TOKENS)))
