"""How often the narrator's notes are true, and the weights that `engine.narrator.evidence` needs.

    python -m tests.benchmarks.notes

`sight_labels.jsonl` has, for each tuning photo, which of the sights near it are true of it. They
are model-labelled, and strictly: a plural for one thing is false, and so is a fair guess.
"""

import json
import sys
from pathlib import Path

import numpy as np

from engine.narrator.evidence import WEIGHTS, Evidence
from engine.narrator.recognition import choose
from engine.narrator.topics import TopicAgent
from engine.runtime import Runtime
from engine.story import Shot
from tests.benchmarks.story_quality import DATA

LABELS = Path(__file__).with_name("sight_labels.jsonl")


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
    evidence, topics = Evidence(runtime.encoder), TopicAgent(runtime.encoder)
    photos = runtime.embeddings([Shot(DATA / row["photo"]) for row in rows])
    signs, truths, nearest, chosen = [], [], [], []
    for i, row in enumerate(rows):
        topic = topics.choose(photos[max(i - 2, 0) : i + 3], "", False)
        known = dict.fromkeys(row["false"], False) | dict.fromkeys(row["true"], True)
        guesses = evidence.guesses(photos[i], topics.looks(topic))
        guesses = [guess for guess in guesses if guess.sight.phrase in known]
        signs += [[guess.signs[name] for name in WEIGHTS] for guess in guesses]
        truths += [known[guess.sight.phrase] for guess in guesses]
        nearest.append(known[guesses[0].sight.phrase])
        if guess := choose(guesses, topic.sober, set()):
            chosen.append(known[guess.sight.phrase])
    print(f"{len(rows)} photos. The nearest sight is true of {np.mean(nearest):.0%}.")
    print(f"{len(chosen)} get a note, of which {np.mean(chosen):.0%} are true.")
    fitted = fit(np.array(signs, float), np.array(truths, float)).round(2).tolist()
    print("Best weights:", dict(zip(WEIGHTS, fitted, strict=True)))


if __name__ == "__main__":
    main()
