"""What the story agent needs from a language model, and running several stories on one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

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
    backend: Backend, jobs: Sequence[Steps[T]], on_step: Callable[[], None]
) -> list[T]:
    """Each job's result. One pass of the model answers all that are waiting."""
    session, results = backend.session(len(jobs)), {}
    answers: Mapping[int, Any] = dict.fromkeys(range(len(jobs)))
    while answers:
        asks = {}
        for lane, answer in answers.items():
            try:
                asks[lane] = jobs[lane].send(answer)
            except StopIteration as end:
                results[lane] = end.value
        on_step()
        answers = session.extend(asks) if asks else {}
    return [results[lane] for lane in range(len(jobs))]
