"""Counting readers' answers against a study's key."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import AlbumtaleError
from training.comparison.page import KEY, QUESTIONS
from training.data.stories import parsing, read_json

_Z = 1.96


@dataclass(frozen=True)
class Tally:
    first: int  # answers that chose the first file's story
    second: int
    ties: int
    share: float  # the first's, in percent, with a tie as a half
    low: float  # its 95% interval
    high: float


def wilson(share: float, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible near 0 and 1."""
    pull = _Z**2 / trials
    spread = (pull * share * (1 - share) + pull**2 / 4) ** 0.5
    return (share + pull / 2 - spread) / (1 + pull), (share + pull / 2 + spread) / (1 + pull)


def tally(study: Path, answer_files: Sequence[Path]) -> dict[str, Tally]:
    """By criterion. The interval counts pairs, not answers: readers of one pair tend to agree."""
    with parsing(study / KEY, "a study's key"):
        key = read_json(study / KEY)
        sides = {
            f"{number}/{criterion}": side
            for number, side in enumerate(key["first_is"], 1)
            for criterion in QUESTIONS[key["kind"]]
        }
    points: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for path in answer_files:
        with parsing(path, "a reader's answers"):
            saved = read_json(path)
            if saved["study"] != key["study"]:
                raise AlbumtaleError(f"{path} answers another study than {study}.")
            for question, choice in saved["answers"].items():
                if question not in sides or choice not in ("A", "B", "tie"):
                    raise ValueError(f"the page does not offer {choice!r} for {question!r}")
                pair, criterion = question.split("/")
                points[criterion][pair].append(
                    0.5 if choice == "tie" else choice == sides[question]
                )
    if not points:
        raise AlbumtaleError("No question has been answered.")
    return {c: _tally(list(points[c].values())) for c in QUESTIONS[key["kind"]] if c in points}


def _tally(pairs: list[list[float]]) -> Tally:
    answers = [point for pair in pairs for point in pair]
    share = sum(sum(pair) / len(pair) for pair in pairs) / len(pairs)
    percent, low, high = (round(100 * x, 1) for x in (share, *wilson(share, len(pairs))))
    return Tally(answers.count(1), answers.count(0), answers.count(0.5), percent, abs(low), high)
