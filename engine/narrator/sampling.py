"""Drawing several candidate lines at once from one beginning."""

from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from math import log
from statistics import median
from typing import Any, TypeVar

import numpy as np

from engine.narrator.grammar import Grammar, Place
from engine.nets.session import Answer, Ask, Thread

T = TypeVar("T")
# Work that pauses whenever it needs a model, so that several stories can share each pass. It yields
# an `Ask` for the language model's `Answer`, or texts for their embeddings.
Steps = Generator[Ask | list[str], Any, T]
_Tokens = tuple[int, ...]

_LEAST_SHARE = 0.06  # of the likeliest token's probability; rarer tokens are never drawn
_TIRED = 2.0  # of log probability
_AHEAD_PER_MATCH, _MOST_AHEAD = 3, 8  # tokens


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
    (likely,) = (scores >= scores[scores.argmax()] + log(_LEAST_SHARE)).nonzero()
    noise = rng.gumbel(size=(count, len(likely)))
    if len(likely) == 1:
        return likely.tolist() * count
    return likely[(scores[likely] / temperature + noise).argmax(1)].tolist()


def sample_lines(
    start: Answer,
    grammar: Grammar,
    count: int,
    temperature: float,
    rng: np.random.Generator,
    tired: Sequence[int] = (),
    draft: Sequence[int] = (),
) -> Steps[list[Candidate]]:
    """Up to `count` different lines; none if every try meets a dead end.

    `tired` tokens are drawn less often, so that few tries go on words that the critics will refuse.
    Tries that agree so far share a row of the batch. It stops when the few that are left are
    less likely than half of those that have ended, as each step costs a pass over the weights.
    A line that follows `draft` is read some tokens ahead, which saves passes and changes no odds.
    """
    live = deque([(Candidate((), 0, Thread()), grammar.start, count)])
    ended: list[Candidate] = []
    answer, penalties = start, np.zeros(start.log_probabilities.shape[1], np.float32)
    penalties[list(tired)] = _TIRED
    read: list[_Tokens] = [()]  # what each row of the answer follows
    while True:
        waiting = []
        rows = dict(zip(read, range(len(answer.threads)), strict=True))
        while live:
            line, place, tries = live.popleft()
            if (i := rows.get(line.tokens)) is None:
                waiting.append((line, place, tries))
                continue
            if not len(allowed := grammar.allowed(place)):
                continue
            thread, row, state = answer.threads[i], answer.log_probabilities[i], answer.states[i]
            picks = draw(row[allowed] - penalties[allowed], tries, temperature, rng)
            drawn = list(map(allowed.item, picks))
            for token in dict.fromkeys(drawn):
                score = line.log_probability + row.item(token)
                longer = Candidate((*line.tokens, token), score, thread, (*line.states, state))
                if after := grammar.advance(place, token):
                    live.append((longer, after, drawn.count(token)))
                else:
                    ended.append(longer)
        if not waiting or (len(ended) >= count / 2 and _all_behind(waiting, ended)):
            return ended
        live.extend(waiting)
        lines = [(line, _guess(line.tokens, draft)) for line, _, _ in waiting]
        read = [x.tokens + guess[:n] for x, guess in lines for n in range(len(guess) + 1)]
        pieces = [x.tokens[-1:] + guess for x, guess in lines]
        answer = yield Ask([x.thread for x, _ in lines], pieces, each=bool(draft))


def _guess(tokens: _Tokens, draft: Sequence[int]) -> _Tokens:
    """What comes next in the draft, from where it is most like the end of these tokens."""

    def agreement(end: int) -> int:
        pairs = zip(reversed(tokens), reversed(draft[:end]), strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

    ends = [i + 1 for i, token in enumerate(draft) if token == tokens[-1]]
    end = max(ends, key=agreement, default=0)
    ahead = min(_AHEAD_PER_MATCH * agreement(end), _MOST_AHEAD)
    return tuple(draft[:-1][end : end + ahead])  # nothing follows its full stop


def _all_behind(live: list[tuple[Candidate, Place, int]], ended: list[Candidate]) -> bool:
    middle = median([line.log_probability for line in ended])
    return all(line.log_probability < middle for line, _, _ in live)
