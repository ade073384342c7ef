"""Drawing several candidate lines at once from one beginning."""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from engine.narrator.grammar import Grammar, Place
from engine.nets.session import Answer, Ask, Thread

T = TypeVar("T")
# Work that pauses whenever it needs the model, so that several stories can share each pass.
Steps = Generator[Ask, Answer, T]

_LEAST_SHARE = 0.06  # of the likeliest token's probability; rarer tokens are never drawn
_TIRED = 2.0  # of log probability


@dataclass(frozen=True)
class Candidate:
    tokens: tuple[int, ...]
    log_probability: float  # under the free model: a line forced off its course scores low
    thread: Thread  # all but the last token
    states: tuple[np.ndarray, ...] = field(default=(), compare=False)  # one for each token

    @property
    def fluency(self) -> float:
        return self.log_probability / len(self.tokens)


def draw(scores: np.ndarray, count: int, temperature: float, rng: np.random.Generator) -> list[int]:
    """Indices into the log probabilities `scores`, with repeats."""
    likely = np.flatnonzero(scores >= scores.max() + np.log(_LEAST_SHARE))
    noisy = scores[likely] / temperature + rng.gumbel(size=(count, len(likely)))
    return likely[noisy.argmax(1)].tolist()


def sample_lines(
    start: Answer,
    grammar: Grammar,
    count: int,
    temperature: float,
    rng: np.random.Generator,
    tired: Sequence[int] = (),
) -> Steps[list[Candidate]]:
    """Up to `count` different lines; none if every try meets a dead end.

    `tired` tokens are drawn less often, so that few tries go on words that the critics will refuse.
    Tries that agree so far share a row of the batch. It stops when the few that are left are
    less likely than half of those that have ended, as each step costs a pass over the weights.
    """
    live: list[tuple[Candidate, Place, int]] = [(Candidate((), 0, Thread()), grammar.start, count)]
    ended: list[Candidate] = []
    answer = start
    while True:
        grown = []
        rows = zip(live, answer.threads, answer.log_probabilities, answer.states, strict=True)
        for (line, place, tries), thread, row, state in rows:
            if not len(allowed := grammar.allowed(place)):
                continue
            scores = row[allowed] - _TIRED * np.isin(allowed, tired)
            drawn = allowed[draw(scores, tries, temperature, rng)].tolist()
            for token, times in Counter(drawn).items():
                score = line.log_probability + float(row[token])
                longer = Candidate((*line.tokens, token), score, thread, (*line.states, state))
                if after := grammar.advance(place, token):
                    grown.append((longer, after, times))
                else:
                    ended.append(longer)
        if not grown or (len(ended) >= count / 2 and _all_behind(grown, ended)):
            return ended
        live = grown
        answer = yield Ask([x.thread for x, _, _ in live], [x.tokens[-1:] for x, _, _ in live])


def _all_behind(live: list[tuple[Candidate, Place, int]], ended: list[Candidate]) -> bool:
    middle = np.median([line.log_probability for line in ended])
    return all(line.log_probability < middle for line, _, _ in live)
