"""The narrator: the topic agent and the story agent, revising each other."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

import resources
from engine.checkpoint import read_manifest, read_weights
from engine.habits import Habits
from engine.narrator.brief import Brief
from engine.narrator.hub_backend import HubBackend
from engine.narrator.notes import NoteTaker
from engine.narrator.own_backend import OwnBackend
from engine.narrator.story_agent import Assignment, Method, Page, StoryAgent
from engine.narrator.topics import Topic, TopicAgent
from engine.narrator.words import CHEERFUL, content_words
from engine.nets.adapter import Adapter
from engine.nets.smolvlm import SmolVLM
from engine.runtime import Runtime
from engine.story import OnDraft, Request, Telling


class Narrator:
    def __init__(self, runtime: Runtime, agent: StoryAgent) -> None:
        self.method = Method()
        self._runtime, self.agent = runtime, agent
        self._topics = TopicAgent(runtime.encoder)
        self.notes = NoteTaker(agent.backend, runtime.encoder)

    def write(self, request: Request, on_draft: OnDraft = lambda _: None) -> Telling:
        brief, photos = Brief.of(request), self._runtime.embeddings(request.shots)
        sentences = [request.keep.get(i, "") for i in range(len(photos))]
        title = request.keep_title or ""

        def choose_topic(texts: list[np.ndarray]) -> Topic:
            if not self.method.topic:
                return Topic("", brief.is_sad)
            evidence = np.stack(texts) if texts and self.method.update else None
            return self._topics.choose(photos, brief.hint, brief.is_sad, evidence)

        def show() -> None:
            on_draft(Telling(title, topic.name, tuple(sentences)))

        topic = choose_topic([])
        notes = self.notes.take([shot.path for shot in request.shots], photos, show)
        scenes = tuple(s.noted(n.text) for s, n in zip(brief.scenes, notes, strict=True))
        brief = replace(brief, scenes=scenes)
        evidence = [note.vector for note in notes]
        topic = choose_topic(evidence)
        rng = np.random.default_rng(request.seed % 2**64)

        def fill() -> tuple[Page, dict[int, np.ndarray]]:
            job = Assignment(replace(brief, topic=topic.name), topic.sober, photos, rng, show)
            page = Page(self.agent, job, self.method)
            return page, _fill(page, sentences, show)

        page, written = fill()
        # The first sentence repeats the topic, so it is no evidence for it.
        revised = choose_topic(evidence + [vector for i, vector in written.items() if i > 0])
        if revised != topic and len(written) > 1:
            stale = content_words(topic.name) - content_words(revised.name)
            stale |= CHEERFUL if revised.sober else set()
            for i in written:
                if (content_words(sentences[i]) - content_words(notes[i].text)) & stale:
                    sentences[i] = ""
            topic = revised
            page, _ = fill()
        return Telling(title or page.title(sentences), topic.name, tuple(sentences))


def _fill(page: Page, sentences: list[str], show: Callable[[], None]) -> dict[int, np.ndarray]:
    """Write the empty sentences in place. Returns their embeddings, by position."""
    written = {}
    for position, sentence in enumerate(sentences):
        if sentence:
            page.copy(position, sentence)
        else:
            sentences[position], written[position] = page.sentence(
                position, [other for other in sentences if other]
            )
            show()
    return written


def load(folder: Path, runtime: Runtime) -> Narrator:
    manifest = read_manifest(folder)
    weights = runtime.weights(manifest.base_model)
    manifest.require_base(weights.fingerprint)
    adapter = Adapter(read_weights(folder)).to(runtime.device.torch, runtime.device.dtype)
    backend = OwnBackend(SmolVLM(weights), adapter)
    free, habits = manifest.settings["free_words"], Habits.of(manifest.settings)
    return Narrator(runtime, StoryAgent(backend, free, runtime.encoder, habits))


def load_on(model: str, runtime: Runtime) -> Narrator:
    """The same agents and critics on another image-text model, from the hub or a folder."""
    backend = HubBackend(runtime.fetch(model), runtime.device)
    free = read_manifest(resources.ROOT / "narrator").settings["free_words"]
    return Narrator(runtime, StoryAgent(backend, free, runtime.encoder))
