"""Notes from a photo's embedding alone: the most telling sight that is probably true."""

import numpy as np

from engine.encoder import Encoder
from engine.habits import capitalised
from engine.narrator.details import Details
from engine.narrator.evidence import Evidence, Guess
from engine.narrator.notes import UNCLEAR, Note, Viewing
from engine.narrator.topics import Topic, TopicAgent
from engine.narrator.words import CHEERFUL, GRIM, content_words, singular

# What a guess costs, beside the log of its chance.
_PER_GAP, _PER_LOG_BREADTH, _TOLD_ALREADY = 0.02, 0.034, 0.08
_BY_WORTH = {1: 0.5, 2: 0.08, 3: 0.0}
_LEAST_CHANCE, _LEAST_IF_SAD = 0.65, 0.8  # a wrong coffin is worse than a wrong cake


class Recogniser:
    def __init__(self, encoder: Encoder, topics: TopicAgent) -> None:
        self._evidence, self._details, self._topics = Evidence(encoder), Details(encoder), topics

    def take(self, viewing: Viewing, topic: Topic) -> list[Note]:
        notes, told, looks = [], set[str](), self._topics.looks(topic)
        for photo, scene in zip(viewing.photos, viewing.facts.scenes, strict=True):
            given = set(map(singular, content_words(f"{viewing.facts.hint} {scene.caption}")))
            guess = choose(self._evidence.guesses(photo, looks, given), topic.sober, told)
            if guess is None:
                notes.append(Note(UNCLEAR, np.zeros_like(photo)))
                continue
            details = [x for x in self._details.of(guess.sight, photo, scene.time) if x not in told]
            parts = [guess.sight.phrase, *details[:1]]
            told.update(parts)
            notes.append(Note(capitalised(", ".join(parts)) + ".", guess.vector))
        return notes


def choose(guesses: list[Guess], sober: bool, told: set[str]) -> Guess | None:
    """`told` are the phrases of the story's earlier notes."""

    def sayable(guess: Guess) -> bool:
        if sober:
            return guess.chance >= _LEAST_CHANCE and guess.sight.implied.isdisjoint(CHEERFUL)
        return guess.chance >= (_LEAST_IF_SAD if guess.sight.implied & GRIM else _LEAST_CHANCE)

    def cost(guess: Guess) -> float:
        vague = _PER_LOG_BREADTH * np.log(guess.breadth) + _BY_WORTH[guess.sight.worth]
        again = _TOLD_ALREADY * (guess.sight.phrase in told)
        return _PER_GAP * guess.gap + vague + again - np.log(guess.chance)

    return min(filter(sayable, guesses), key=cost, default=None)
