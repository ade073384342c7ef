"""Drawing several candidate lines at once from one beginning."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from engine.narrator.backend import Continuing
from engine.narrator.grammar import Grammar, Place
from engine.nets.session import Thread

_LEAST_SHARE = 0.06  # of the likeliest token's probability; rarer tokens are never drawn


@dataclass(frozen=True)
class Candidate:
    tokens: tuple[int, ...]
    log_probability: float  # under the free model: a line forced off its course scores low
    thread: Thread  # all but the last token


def draw(logits: np.ndarray, temperature: float, rng: np.random.Generator) -> int:
    """An index into `logits`. At temperature 0, the likeliest."""
    if temperature == 0:
        return int(logits.argmax())
    likely = np.flatnonzero(logits >= logits.max() + np.log(_LEAST_SHARE))
    return int(likely[(logits[likely] / temperature + rng.gumbel(size=len(likely))).argmax()])


def sample_lines(
    session: Continuing,
    thread: Thread,
    logits: torch.Tensor,
    grammar: Grammar,
    *,
    count: int,
    temperature: float,
    rng: np.random.Generator,
    on_step: Callable[[], None],
) -> list[Candidate]:
    """Up to `count` different lines; none if every try meets a dead end.

    Tries that agree so far share a row of the batch. It stops when the few that are left are
    less likely than half of those that have ended, as each step costs a pass over the weights.
    """
    live: list[tuple[Candidate, Place, int]] = [(Candidate((), 0.0, thread), grammar.start, count)]
    ended: list[Candidate] = []
    while True:
        grown = []
        rows = logits.log_softmax(-1).cpu().numpy()
        for (line, place, tries), row in zip(live, rows, strict=True):
            allowed = grammar.allowed(place)
            options = row[allowed]
            drawn = [allowed[draw(options, temperature, rng)] for _ in range(tries) if allowed]
            for token in dict.fromkeys(drawn):
                score = line.log_probability + float(row[token])
                longer = Candidate((*line.tokens, token), score, line.thread)
                if after := grammar.advance(place, token):
                    grown.append((longer, after, drawn.count(token)))
                else:
                    ended.append(longer)
        if not grown or (len(ended) >= count / 2 and _all_behind(grown, ended)):
            return ended
        on_step()
        threads, logits = session.extend(
            [line.thread for line, _, _ in grown], [line.tokens[-1:] for line, _, _ in grown]
        )
        live = [
            (Candidate(line.tokens, line.log_probability, thread), place, tries)
            for (line, place, tries), thread in zip(grown, threads, strict=True)
        ]


def _all_behind(live: list[tuple[Candidate, Place, int]], ended: list[Candidate]) -> bool:
    middle = np.median([line.log_probability for line in ended])
    return all(line.log_probability < middle for line, _, _ in live)
