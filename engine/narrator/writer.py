"""The narrator: the topic agent and the story agent, revising each other."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import resources
from engine.checkpoint import read_manifest, read_weights
from engine.habits import Habits
from engine.narrator.backend import run_together
from engine.narrator.brief import Brief
from engine.narrator.hub_backend import HubBackend
from engine.narrator.ideas import Turn, turns
from engine.narrator.lexicon import Lexicon
from engine.narrator.mood import Mood
from engine.narrator.muse import Muse
from engine.narrator.own_backend import OwnBackend
from engine.narrator.preparation import Preparer
from engine.narrator.readings import Reader
from engine.narrator.sampling import Steps
from engine.narrator.story_agent import WHOLE, Assignment, Page, StoryAgent
from engine.narrator.taste import Taste
from engine.narrator.words import CHEERFUL, content_words
from engine.nets.adapter import Adapter
from engine.nets.smolvlm import SmolVLM
from engine.runtime import Runtime
from engine.story import OnDraft, Request, Telling


class Narrator:
    def __init__(self, preparer: Preparer, agent: StoryAgent, takes_ideas: bool = False) -> None:
        self.method, self.at_once = WHOLE, agent.backend.lanes
        self._preparer, self._agent, self._takes_ideas = preparer, agent, takes_ideas

    def write(self, request: Request, on_draft: OnDraft = lambda _: None) -> Telling:
        draft = _Draft(request, on_draft)
        steps = self._steps(request, draft, set())
        return run_together(self._agent.backend, self._agent.encoder, [steps], draft.show)[0]

    def write_all(
        self, requests: Sequence[Request], on_step: Callable[[], None] = lambda: None
    ) -> list[Telling]:
        taken: set[Turn] = set()

        def steps(request: Request) -> Steps[Telling]:
            on_step()  # all are outlined before the first pass, which may mean embedding photos
            return (yield from self._steps(request, _Draft(request, lambda _: on_step()), taken))

        return run_together(
            self._agent.backend, self._agent.encoder, list(map(steps, requests)), on_step
        )

    def _steps(self, request: Request, draft: "_Draft", taken: set[Turn]) -> Steps[Telling]:
        """`taken` gathers the ideas of the stories that are written together."""
        outline = self._preparer.outline(request, self.method, draft.show)
        subject = zlib.crc32(ascii(outline.brief).encode())  # or all stories would draw alike
        rng, sentences = np.random.default_rng([request.seed % 2**64, subject]), draft.sentences
        read, own = turns(request.read), set[Turn]()

        def open_page() -> tuple[Page, Brief]:
            mood = Mood.GRIEF if outline.topic.sad else outline.viewing.mood
            # The story agent's own endings are thankful or hopeful, whatever has happened.
            draft.topic, brief = outline.topic.name, replace(outline.brief, closes=not mood)
            # A day that is in doubt, or only looks sober as a service does, suits no kind of idea.
            suited = mood >= Mood.SOBER or not outline.topic.sober
            if self._takes_ideas and self.method.ideas and suited:
                muse = Muse(f"{request.seed} {subject}", read | (taken - own), mood)
                brief = muse.inspired(brief, outline.sights, request.keep)
                own.update(turns(scene.idea for scene in brief.scenes))
                taken.update(own)
            job = Assignment(brief, outline.topic.sober, outline.viewing.photos, rng)
            return Page(self._agent, job, self.method), brief

        page, brief = open_page()
        written = yield from _fill(page, sentences, draft.show)
        if self.method.update and len(written) > 1:
            # The first sentence repeats the topic, so it is no evidence for it.
            told = [vector for position, vector in written.items() if position > 0]
            topic, outline = outline.topic, self._preparer.revise(outline, self.method, told)
            if outline.topic != topic:
                page, revised = open_page()
                for position in written:
                    stale = _given_up(brief, revised, position)
                    stale |= CHEERFUL if outline.topic.sober else set()
                    if content_words(sentences[position]) & stale:
                        sentences[position] = ""
                yield from _fill(page, sentences, draft.show)
        draft.title = draft.title or (yield from page.title(sentences))
        return draft.telling()


class _Draft:
    def __init__(self, request: Request, on_draft: OnDraft) -> None:
        self.title, self.topic, self._on_draft = request.keep_title or "", "", on_draft
        self.sentences = [request.keep.get(i, "") for i in range(len(request.shots))]

    def telling(self) -> Telling:
        return Telling(self.title, self.topic, tuple(self.sentences))

    def show(self) -> None:
        self._on_draft(self.telling())


def _fill(
    page: Page, sentences: list[str], show: Callable[[], None]
) -> Steps[dict[int, np.ndarray]]:
    """Write the empty sentences in place. Returns their embeddings, by position."""
    written = {}
    for position, sentence in enumerate(sentences):
        if sentence:
            page.copy(position, sentence)
        else:
            others = [other for other in sentences if other]
            sentences[position], written[position] = yield from page.sentence(position, others)
            show()
    return written


def _given_up(before: Brief, now: Brief, position: int) -> frozenset[str]:
    """The words of a topic, a note or an idea that a sentence may no longer lean on."""
    was, still = (
        content_words(f"{brief.topic} {brief.scenes[position].note} {brief.scenes[position].idea}")
        for brief in (before, now)
    )
    return was - still


def load(folder: Path, runtime: Runtime) -> Narrator:
    manifest = read_manifest(folder)
    weights = runtime.weights(manifest.base_model)
    manifest.require_base(weights.fingerprint)
    backend = OwnBackend(SmolVLM(weights, Adapter(read_weights(folder))))
    lexicon, habits = Lexicon.of(manifest.settings), Habits.of(manifest.settings)
    agent = StoryAgent(backend, lexicon, runtime.encoder, habits, Taste.of(manifest.settings))
    return Narrator(Preparer(runtime), agent, bool(manifest.settings.get("takes_ideas")))


def load_on(model: str, runtime: Runtime) -> Narrator:
    """The same agents and critics on another image-text model, which also takes the notes."""
    backend = HubBackend(runtime.fetch(model), runtime.device)
    lexicon = Lexicon.of(read_manifest(resources.ROOT / "narrator").settings)
    preparer = Preparer(runtime, Reader(backend.read, runtime.encoder))
    return Narrator(preparer, StoryAgent(backend, lexicon, runtime.encoder))
