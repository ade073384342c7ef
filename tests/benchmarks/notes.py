"""How often the narrator's notes are true, and the weights that `engine.narrator.evidence` needs.

    python -m tests.benchmarks.notes [LABELS]

`sight_labels.jsonl` sorts the sights near each tuning photo into four model-labelled grades: "best"
is what the photo was taken for, and "near" is a fair guess, or a plural for one thing.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from engine.narrator.evidence import WEIGHTS, Evidence
from engine.narrator.mood import Mood
from engine.narrator.recognition import adds_to, choose
from engine.narrator.topics import TopicAgent
from engine.runtime import Runtime
from engine.story import Shot
from tests.benchmarks.story_quality import DATA

LABELS = Path(__file__).with_name("sight_labels.jsonl")
# What each grade counts for in the two regressions.
GRADES = {"best": (1, 1), "true": (1, 0), "near": (0.4, 0), "false": (0, 0)}


def fit(signs, truths):
    """Logistic regression by Newton's method, with a little ridge."""
    weights, ridge = np.zeros(signs.shape[1]), np.eye(signs.shape[1])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-signs @ weights))
        curvature = signs.T * (chances * (1 - chances)) @ signs + ridge
        weights += np.linalg.solve(curvature, signs.T @ (truths - chances) - weights)
    return weights


def main():
    labels = Path(sys.argv[1]) if len(sys.argv) > 1 else LABELS
    rows, runtime = [json.loads(line) for line in labels.read_bytes().splitlines()], Runtime()
    topics = TopicAgent(runtime.encoder)
    evidence = Evidence(topics.sights)
    photos = runtime.embeddings([Shot(DATA / row["photo"]) for row in rows])
    signs, truths, picks = [], [], {name: Counter() for name in ("Nearest", "Chosen", "Second")}
    for i, row in enumerate(rows):
        topic = topics.choose(photos[max(i - 2, 0) : i + 3], "", Mood.ORDINARY)
        known = {phrase: grade for grade in GRADES for phrase in row[grade]}
        guesses = evidence.candidates(photos[i, None], [()])[0].guesses(topics.looks(topic))
        for guess in guesses:
            if guess.sight.phrase in known:
                signs.append(guess.signs)
                truths.append(GRADES[known[guess.sight.phrase]])
        first = choose(guesses, topic.sober, set())
        second = choose([x for x in guesses if first and adds_to(first, x)], topic.sober, set())
        for grades, guess in zip(picks.values(), (guesses[0], first, second), strict=True):
            grades.update([known.get(guess.sight.phrase, "unlabelled")] if guess else [])
    for name, grades in picks.items():
        shares = (f"{grade} {grades[grade] / grades.total():.0%}" for grade in sorted(grades))
        print(f"{name} sight, for {grades.total()} of {len(rows)} photos:", ", ".join(shares))
    fitted = [fit(np.array(signs, float), truth).round(2).tolist() for truth in np.array(truths).T]
    print("Best weights:", dict(zip(WEIGHTS, zip(*fitted, strict=True), strict=True)))


if __name__ == "__main__":
    main()
