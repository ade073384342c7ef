"""Drawing lines, from a model that finds every token equally likely."""

import numpy as np

from engine.narrator.grammar import Grammar
from engine.narrator.lexicon import Vocabulary
from engine.narrator.sampling import sample_lines
from engine.nets.session import Answer, Thread

TOKENS = {text: i for i, text in enumerate([" Geese", " Swans", " geese", " swans", ".", "\n"])}
CYCLE = (0, 3, 2, 2, 3, 3, 2, 4)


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


def drawn_from_a_cycle(draft):
    """From a model that likes each word after the one before. Also counts its passes."""

    def after(texts):
        rows = np.full((len(texts), len(TOKENS)), -2.5)
        for row, text in zip(rows, texts, strict=True):
            row[CYCLE[min(len(text), len(CYCLE) - 1)]] = -0.01 * (1 + sum(text))
        return Answer(list(map(Thread, texts)), rows, np.array([[sum(x)] for x in texts]))

    grammar = Grammar(encode, Vocabulary({"geese": 0, "swans": 0}, frozenset()), ())
    steps = sample_lines(after([()]), grammar, 12, 1.0, np.random.default_rng(0), draft=draft)
    try:
        ask, passes = next(steps), 1
        while True:
            texts = [
                (*thread.slots, *piece[:end])
                for thread, piece in zip(ask.threads, ask.pieces, strict=True)
                for end in range(1 if ask.each else len(piece), len(piece) + 1)
            ]
            ask, passes = steps.send(after(texts)), passes + 1
    except StopIteration as end:
        return {line.tokens: line for line in end.value}, passes


def test_reading_ahead_in_a_draft_saves_passes_and_changes_no_line():
    (plain, slow), (drafted, quick) = drawn_from_a_cycle(()), drawn_from_a_cycle(CYCLE)
    assert quick < slow
    assert drafted[CYCLE] == plain[CYCLE]
    for tokens, line in drafted.items():
        assert line.thread.slots == tokens[:-1]
        assert [state[0] for state in line.states] == [sum(tokens[:i]) for i in range(len(tokens))]
