"""Notes from a photo's embedding alone: the most telling sights that are probably true."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from engine.encoder import Encoder
from engine.habits import capitalised
from engine.narrator.details import Details
from engine.narrator.evidence import Candidates, Evidence, Guess
from engine.narrator.notes import UNCLEAR, Note, Viewing
from engine.narrator.topics import Topic, TopicAgent
from engine.narrator.words import CHEERFUL, GRIM, content_words, singular

# What a guess is worth, beside the chance that it is the photo's point.
_PER_CHANCE, _MERE_CATEGORY, _TOLD_ALREADY = 5.0, -0.4, -0.3
_LEAST_CHANCE, _LEAST_IF_SAD = 0.8, 0.85  # a wrong coffin is worse than a wrong cake
# A second sight is one more chance to be wrong, so it must be surer, and add something.
_SECOND_CHANCE, _SECOND_POINT, _SECOND_LIKENESS = 0.82, 0.05, 0.45


class Recogniser:
    def __init__(self, encoder: Encoder, topics: TopicAgent) -> None:
        self._evidence, self._details = Evidence(topics.sights), Details(encoder)
        self._topics = topics
        # Notes are taken again for each topic that is tried.
        self._seen = WeakKeyDictionary[Viewing, list[Candidates]]()

    def take(self, viewing: Viewing, topic: Topic) -> list[Note]:
        notes, told, looks = [], set[str](), self._topics.looks(topic)
        scenes = viewing.facts.scenes
        if viewing not in self._seen:
            said = (content_words(f"{viewing.facts.hint} {scene.caption}") for scene in scenes)
            given = [set(map(singular, words)) for words in said]
            self._seen[viewing] = self._evidence.candidates(viewing.photos, given)
        for photo, scene, seen in zip(viewing.photos, scenes, self._seen[viewing], strict=True):
            guesses = seen.guesses(looks)
            guess = choose(guesses, topic.sober, told)
            if guess is None:
                notes.append(Note(UNCLEAR, np.zeros_like(photo)))
                continue
            parts = [guess.sight.phrase]
            others = (other for other in guesses if other.sight.phrase not in told)
            if second := choose(filter(lambda x: adds_to(guess, x), others), topic.sober, told):
                parts.append(f"with {second.sight.phrase}")
                told.add(second.sight.phrase)
            elif not topic.sober:  # nobody tells the colour of a hearse
                details = self._details.of(guess.sight, photo, scene.time)
                parts += [detail for detail in details if detail not in told][:1]
            told.update(parts)
            notes.append(Note(capitalised(", ".join(parts)) + ".", guess.vector, guess.sight))
        return notes


def choose(guesses: Iterable[Guess], sober: bool, told: set[str]) -> Guess | None:
    """`told` are the phrases of the story's earlier notes."""

    def sayable(guess: Guess) -> bool:
        if sober:
            return guess.chance >= _LEAST_CHANCE and guess.sight.implied.isdisjoint(CHEERFUL)
        return guess.chance >= (_LEAST_IF_SAD if guess.sight.implied & GRIM else _LEAST_CHANCE)

    def worth(guess: Guess) -> float:
        dull = _MERE_CATEGORY * (guess.sight.worth == 1)
        again = _TOLD_ALREADY * (guess.sight.phrase in told)
        return guess.point + _PER_CHANCE * guess.chance + dull + again

    return max(filter(sayable, guesses), key=worth, default=None)


def adds_to(first: Guess, second: Guess) -> bool:
    """Whether a note on the first should name the second too: a sure thing of another kind."""
    one, other = first.sight, second.sight
    return (
        second.chance >= _SECOND_CHANCE
        and second.point >= _SECOND_POINT
        and other.worth > 1
        and one.line[-1] != other.line[-1]
        and not (one.words & other.implied or other.words & one.implied)
        and " with " not in f"{one.phrase} {other.phrase}"
        and float(first.direction @ second.direction) < _SECOND_LIKENESS
    )
