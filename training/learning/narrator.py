"""Teaching the narrator: its adapter goes on training, and its grammar takes the user's habits."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import torch

from engine.checkpoint import read_manifest, read_weights
from engine.habits import capitalised
from engine.narrator import writer as narrator
from engine.narrator.ideas import traced
from engine.narrator.lexicon import Lexicon, vocabulary
from engine.narrator.preparation import Outline, Preparer
from engine.narrator.words import FUNCTION, lower_words, split_words
from engine.nets.adapter import Adapter
from engine.nets.smolvlm import SmolVLM
from engine.runtime import Runtime
from engine.story import VOICES, Writer
from training.learning.habits import find_habits
from training.learning.lessons import Lesson, voice_of
from training.learning.wording import Wording
from training.narrator.examples import Example
from training.narrator.objective import Encoded, Span, encode, mean_loss, story_loss
from training.narrator.train import save_adapter

_MOST_TOKENS = 800  # of a story: memory grows with their square. Five photos take about 250
_VIGILANCE = 2  # a few stories loosen what a thousand taught about keeping to the photo
_CHUNK = re.compile(r" ?[^\s,.!?:;—]+")


class NarratorPupil:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._preparer = runtime, Preparer(runtime)
        self._outlines: dict[int, Outline] = {}

    def load(self, folder: Path) -> Writer:
        return narrator.load(folder, self._runtime)

    def look(self, writer: Writer, lesson: Lesson) -> None:
        # A story without "we" or "I" suits every voice, and should not be tied to one.
        voice = voice_of(lesson.lines, VOICES[lesson.id % len(VOICES)])
        self._outlines[lesson.id] = self._preparer.outline(lesson.request(voice))

    def course(self, origin: Path, taught: Sequence[Lesson], aside: Sequence[Lesson]) -> "_Course":
        return _Course(origin, self._runtime, self._outlines, taught, aside)


class _Course:
    learning_rate = 9e-4

    def __init__(
        self,
        origin: Path,
        runtime: Runtime,
        outlines: Mapping[int, Outline],
        taught: Sequence[Lesson],
        aside: Sequence[Lesson],
    ) -> None:
        self._manifest = read_manifest(origin)
        self._briefs = {number: outline.brief for number, outline in outlines.items()}
        if self._manifest.settings.get("takes_ideas"):
            # Or the wit of an approved story would be learned as something to make up unaided.
            for x in (*taught, *aside):
                self._briefs[x.id] = traced(self._briefs[x.id], outlines[x.id].sights, x.lines)
        kept = [bool(self._briefs[x.id].scenes[i].idea) for x in taught for i in x.own_lines]
        self._takes_ideas = 2 * sum(kept) > len(kept)
        self._device = runtime.device.torch
        weights = runtime.weights(self._manifest.base_model)
        self._manifest.require_base(weights.fingerprint)
        self._base = SmolVLM(weights)
        self.model = self._adapter(origin)
        notes = (scene.note for brief in self._briefs.values() for scene in brief.scenes)
        self._wording = Wording(taught, notes, witnesses=aside)
        self._lexicon = Lexicon.of(self._manifest.settings)
        self._habits = replace(
            find_habits(taught, self._wording, self._lexicon.free_words), vigilance=_VIGILANCE
        )
        self.taught, self.aside = self._encode(taught), self._encode(aside)

    def _adapter(self, folder: Path) -> Adapter:
        return Adapter({n: w.float() for n, w in read_weights(folder).items()}).to(self._device)

    def _encode(self, lessons: Sequence[Lesson]) -> list[Encoded]:
        stories = []
        for lesson in lessons:
            lines = tuple(map(self._habits.without_closing, lesson.lines))
            example = Example(self._briefs[lesson.id], lines, _as_title(lesson.title))
            skipped = partial(self._skipped, lesson)
            story = encode(self._base, example, skipped, self._habits.sentences > 1)
            stories.append(Encoded(story.ids[:_MOST_TOKENS], story.learned[:_MOST_TOKENS]))
        return [story for story in stories if story.learned.any()]

    def _skipped(self, lesson: Lesson, position: int | None, line: str) -> Iterator[Span]:
        """Another's line, and each word that only the user could know: the weights get neither."""
        if position is not None and not lesson.own[position]:
            yield 0, len(line)
            return
        known = vocabulary(
            self._lexicon.freeing(self._habits.free_words), self._briefs[lesson.id], position, False
        )
        given = set(lower_words(" ".join(known.names)))
        fixed = set(lower_words("" if position is None else self._habits.beginning(position)))
        sayable = (known.risks.keys() - self._wording.unlearned) | given | fixed
        for chunk in _CHUNK.finditer(line):
            if not set(lower_words(chunk[0])) <= sayable:
                yield chunk.span()

    def loss(self, number: int) -> torch.Tensor:
        return story_loss(self._base, self.model, [self.taught[number]])

    def surprise(self, folder: Path) -> float:
        return mean_loss(self._base, self._adapter(folder), self.aside)

    def save(self, folder: Path) -> None:
        settings = {**asdict(self._lexicon), "habits": asdict(self._habits)}
        settings["takes_ideas"] = self._takes_ideas
        save_adapter(folder, replace(self._manifest, settings=settings), self.model)


def _as_title(text: str) -> str:
    """As the narrator spells its titles."""
    words = split_words(text)[:12]
    return capitalised(" ".join(w if w in FUNCTION else capitalised(w) for w in words))
