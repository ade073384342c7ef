"""From photos and facts to the story agent's brief: a topic and notes, each aiding the other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.narrator.brief import Brief
from engine.narrator.mood import MoodReader
from engine.narrator.notes import Note, NoteTaker, Viewing
from engine.narrator.recognition import Recogniser
from engine.narrator.sights import Sight
from engine.narrator.story_agent import WHOLE, Method
from engine.narrator.topics import Topic, TopicAgent, Written
from engine.narrator.words import GRIM, content_words
from engine.runtime import Runtime
from engine.story import Request


@dataclass(frozen=True)
class Outline:
    viewing: Viewing
    topic: Topic
    notes: Sequence[Note]

    @property
    def brief(self) -> Brief:
        facts = self.viewing.facts
        scenes = tuple(s.noted(n.text) for s, n in zip(facts.scenes, self.notes, strict=True))
        return replace(facts, scenes=scenes, topic=self.topic.name)

    @property
    def sights(self) -> list[Sight | None]:
        return [note.sight for note in self.notes]


class Preparer:
    def __init__(self, runtime: Runtime, notes: NoteTaker | None = None) -> None:
        self._runtime, self._topics = runtime, TopicAgent(runtime.encoder)
        self._notes = notes or Recogniser(runtime.encoder, self._topics)
        self._moods = MoodReader(runtime.encoder)

    def outline(
        self, request: Request, method: Method = WHOLE, on_step: Callable[[], None] = lambda: None
    ) -> Outline:
        paths, facts = [shot.path for shot in request.shots], Brief.of(request)
        photos = self._runtime.embeddings(request.shots)
        viewing = Viewing(paths, photos, facts, on_step, self._moods.read(facts))
        topic = self._topic(viewing, method)
        if not method.update:
            return Outline(viewing, topic, self._notes.take(viewing, topic))
        # Notes that were taken with a topic in mind would be no test of it.
        unnamed = replace(topic, name="")
        return self.revise(Outline(viewing, unnamed, self._notes.take(viewing, unnamed)), method)

    def revise(self, outline: Outline, method: Method, told: Sequence[np.ndarray] = ()) -> Outline:
        """In the light of its notes, and of the embeddings of sentences that have been written."""
        viewing = outline.viewing
        topic = self._topic(viewing, method, outline.notes, told)
        if topic == outline.topic:
            return outline
        return Outline(viewing, topic, self._notes.take(viewing, topic))

    def _topic(
        self,
        viewing: Viewing,
        method: Method,
        notes: Sequence[Note] = (),
        told: Sequence[np.ndarray] = (),
    ) -> Topic:
        if not method.topic:
            return Topic("", bool(viewing.mood))
        written = None
        if notes:
            grim = np.mean([not GRIM.isdisjoint(content_words(note.text)) for note in notes])
            written = Written(np.stack([note.vector for note in notes]), told, float(grim))
        return self._topics.choose(viewing.photos, viewing.facts.hint, viewing.mood, written)
