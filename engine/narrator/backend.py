"""What the story agent needs from a language model, and running several stories on one."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any, Protocol

import numpy as np

from engine.encoder import Encoder
from engine.narrator.sampling import Steps, T
from engine.nets.session import Answer, Ask


class Continuing(Protocol):
    """See `engine.nets.session.Session`."""

    def extend(self, asks: Mapping[int, Ask]) -> dict[int, Answer]: ...


class Backend(Protocol):
    preamble: list[int]  # the tokens before a story's heading
    lanes: int  # how many stories it is best given at once

    def encode(self, text: str) -> list[int]: ...

    def decode(self, tokens: Sequence[int]) -> str: ...

    def session(self, lanes: int) -> Continuing: ...


def run_together(
    backend: Backend, encoder: Encoder, jobs: Sequence[Steps[T]], on_step: Callable[[], None]
) -> list[T]:
    """Each job's result. One pass of either model answers all that are waiting for it."""
    session, results, asks = backend.session(len(jobs)), {}, {}
    answers: Mapping[int, Any] = dict.fromkeys(range(len(jobs)))
    while answers:
        texts = {}
        for lane, answer in answers.items():
            try:
                if isinstance(question := jobs[lane].send(answer), Ask):
                    asks[lane] = question
                else:
                    texts[lane] = question
            except StopIteration as end:
                results[lane] = end.value
        on_step()
        if texts:
            vectors = iter(encoder.embed_texts([*chain(*texts.values())]))
            answers = {lane: np.stack([next(vectors) for _ in x]) for lane, x in texts.items()}
        else:
            answers, asks = session.extend(dict(sorted(asks.items()))) if asks else {}, {}
    return [results[lane] for lane in range(len(jobs))]
