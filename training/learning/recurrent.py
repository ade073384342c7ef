"""Teaching `tavst` and `srt`: the sentence decoder goes on training, with a larger vocabulary."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.checkpoint import read_manifest
from engine.recurrent import prose
from engine.recurrent.storyteller import Shape, Storyteller
from engine.recurrent.trained import Trained
from engine.recurrent.vocabulary import UNKNOWN, Vocabulary
from engine.recurrent.writer import RecurrentWriter
from engine.runtime import Runtime
from engine.srt.generator import Generator
from engine.story import Writer
from engine.tavst.model import Tavst
from training.learning.habits import find_habits
from training.learning.lessons import Lesson
from training.learning.wording import Wording

MODELS: dict[str, Callable[[Shape], Storyteller]] = {"tavst": Tavst, "srt": Generator}


def _load(folder: Path) -> Trained:
    return Trained.load(folder, MODELS[read_manifest(folder).kind])


class RecurrentPupil:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._features: dict[int, Tensor] = {}

    def load(self, folder: Path) -> Writer:
        return RecurrentWriter(_load(folder), self._runtime)

    def look(self, writer: Writer, lesson: Lesson) -> None:
        assert isinstance(writer, RecurrentWriter)
        self._features[lesson.id] = writer.trained.from_photos(writer.features(lesson.shots))

    def course(self, origin: Path, taught: Sequence[Lesson], aside: Sequence[Lesson]) -> "_Course":
        return _Course(_load(origin), self._features, taught, aside)


@dataclass(frozen=True)
class _Story:
    features: Tensor  # [photos, width]
    positions: list[int]  # of the user's lines
    lines: list[str]  # tokenised, with a stand-in for each name


class _Course:
    learning_rate = 7e-4

    def __init__(
        self,
        trained: Trained,
        features: Mapping[int, Tensor],
        taught: Sequence[Lesson],
        aside: Sequence[Lesson],
    ) -> None:
        wording = Wording(taught, witnesses=aside)
        habits = find_habits(taught, wording)

        def story(lesson: Lesson) -> _Story:
            lines = (prose.tokenise(habits.plain(line)) for line in lesson.own_lines.values())
            nameless = [
                " ".join("<unk>" if word in wording.unlearned else word for word in line.split())
                for line in lines
            ]
            return _Story(features[lesson.id], list(lesson.own_lines), nameless)

        self.taught, self.aside = ([story(x) for x in xs if x.own_lines] for xs in (taught, aside))
        self._old_words = set(trained.words.words)
        used = {word for story in self.taught for line in story.lines for word in line.split()}
        new = sorted(filter(prose.is_prose, (used & wording.ordinary) - self._old_words))
        self._things = torch.tensor(list(map(wording.is_thing, trained.words.words))).nonzero()[
            :, 0
        ]
        self._trained = replace(_with_words(trained, new), habits=habits)
        # How photos are read stays as it is: a few stories could only make that worse.
        self._trained.model.requires_grad_(False)
        self.model = self._trained.model.decoder.requires_grad_(True)

    def loss(self, number: int) -> Tensor:
        return _loss(self._trained, self.taught[number], self._things)

    @torch.no_grad()
    def surprise(self, folder: Path) -> float:
        """Over the words that the origin has: new ones neither count nor take a share."""
        trained = _load(folder)
        trained.model.decoder.word_bias[len(self._old_words) :] = -torch.inf
        losses = [float(_loss(trained, story, self._things)) for story in self.aside]
        return sum(losses) / len(losses)

    def save(self, folder: Path) -> None:
        self._trained.save(folder)


def _loss(trained: Trained, story: _Story, things: Tensor) -> Tensor:
    """The mean surprise at each word. Names and unknown words are read, not learned.

    Where the user named one of the `things`, any of them will do: taught which, the model would
    recite one album's sentences under another's photos.
    """
    model, decoder = trained.model, trained.model.decoder
    cue = model.plan(story.features[None]).cue.take(torch.tensor(story.positions))
    sentences = trained.words.encode(story.lines, model.shape.max_words)
    states, rows, places = decoder.read(cue, sentences)
    logs = F.linear(decoder.outputs(states), decoder.embedding, decoder.word_bias).log_softmax(1)
    targets = sentences[rows, places]
    exact = logs.gather(1, targets[:, None])[:, 0]
    fits = torch.where(torch.isin(targets, things), logs[:, things].logsumexp(1), exact)
    return -fits[(targets != UNKNOWN) & fits.isfinite()].mean()


@torch.no_grad()
def _with_words(trained: Trained, new: Sequence[str]) -> Trained:
    """Each starts out like the unknown word, but as rare as a usual one."""
    model, decoder = trained.model, trained.model.decoder
    rows = decoder.embedding[UNKNOWN].expand(len(new), -1)
    biases = decoder.word_bias.median().expand(len(new))
    decoder.embedding = nn.Parameter(torch.cat([decoder.embedding, rows]))
    decoder.word_bias = nn.Parameter(torch.cat([decoder.word_bias, biases]))
    model.shape = replace(model.shape, words=len(decoder.word_bias))
    return replace(trained, words=Vocabulary([*trained.words.words, *new]))
