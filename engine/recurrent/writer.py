"""Either paper's model as a writer: ordinary prose, with no sentence twice."""

from collections.abc import Callable, Sequence
from functools import cached_property

import torch

from engine.errors import AlbumtaleError
from engine.habits import USUAL, starts_sentence
from engine.narrator.brief import Brief
from engine.narrator.mood import MoodReader
from engine.recurrent import prose
from engine.recurrent.backbones import SIGLIP, load_picture
from engine.recurrent.beam import Rules, search
from engine.recurrent.decoder import Cue
from engine.recurrent.trained import Trained
from engine.recurrent.vocabulary import END, lengths
from engine.runtime import Runtime
from engine.story import OnDraft, Request, Shot, Telling

WIDTHS = (5, 32, 256)  # of the beam; a wider one is tried when a photo has nothing new to say
MIN_WORDS = 4
GUIDANCE = 0.3  # without it, every photo is "We had a great time."
REPETITION_COST = 1.5  # in log-probability, for each time that the story has used a telling word
MAX_USED = 100  # words of a kept sentence that count as used
SEED_SPREAD = 0.8  # of each word's random bonus, for seeds other than 0


class RecurrentWriter:
    """Runs on the processor, where a model this small is done before a GPU has warmed up."""

    at_once = 1

    def __init__(self, trained: Trained, runtime: Runtime) -> None:
        self.trained, self._runtime = trained, runtime
        words = trained.words.words
        self._allowed = torch.tensor([0.0 if prose.is_prose(w) else -torch.inf for w in words])
        self._allowed[END] = 0
        self._telling = torch.tensor([w.isalpha() and w not in prose.SMALL_WORDS for w in words])
        self._min_words = min(MIN_WORDS, trained.habits.shortest)
        self.backbone = trained.load_backbone(runtime)

    @cached_property
    def _moods(self) -> MoodReader:
        return MoodReader(self._runtime.encoder)

    def write_all(
        self, requests: Sequence[Request], on_step: Callable[[], None] = lambda: None
    ) -> list[Telling]:
        return [self.write(request, lambda _: on_step()) for request in requests]

    @torch.no_grad()
    def write(self, request: Request, on_draft: OnDraft = lambda draft: None) -> Telling:
        features = self.trained.from_photos(self.features(request.shots))
        model = self.trained.model
        cue, topics = model.plan(
            torch.stack([features, model.standardise.mean.expand_as(features)])
        )
        topic = "" if topics is None else prose.as_title(self.trained.topic_words.decode(topics)[0])
        sentences = self._sentences(cue, request)
        title = request.keep_title or topic or _plain_title(request.shots, sentences[0])
        telling = Telling(title, topic or title, self._framed(sentences, request))
        on_draft(telling)
        return telling

    def _framed(self, sentences: Sequence[str], request: Request) -> tuple[str, ...]:
        """With the fixed phrases of a learned voice."""
        habits = self.trained.habits
        sober = habits != USUAL and self._moods.read(Brief.of(request))
        habits = habits.suited(request.voice, bool(sober))
        lines = (
            line if starts_sentence(habits.beginning(i)) else _as_clause(line)
            for i, line in enumerate(sentences)
        )
        return tuple(
            request.keep.get(i) or habits.framed(line, i, len(sentences))
            for i, line in enumerate(lines)
        )

    def features(self, shots: Sequence[Shot]) -> torch.Tensor:
        if self.trained.backbone == SIGLIP:
            return torch.tensor(self._runtime.embeddings(shots))
        return torch.tensor(self.backbone.embed_photos([load_picture(s.path) for s in shots]))

    def _sentences(self, cue: Cue, request: Request) -> tuple[str, ...]:
        """`cue` is for the photos, and then for as many average ones."""
        count, liking = len(request.shots), self._liking(request.seed)
        story = {place: request.keep[place] for place in range(count) if place in request.keep}
        for place in range(count):
            if place in story:
                continue
            said = {prose.words_of(sentence) for sentence in story.values()}
            used = self.trained.words.encode([" ".join(words) for words in said], MAX_USED)
            costs = REPETITION_COST * used.flatten().bincount(minlength=len(liking))
            bias = self._allowed + (liking - costs) * self._telling
            neutral = cue.take(torch.tensor([count + place]))
            rules = Rules(bias, self._min_words, self._telling, neutral, GUIDANCE)
            story[place] = self._new_sentence(cue.take(torch.tensor([place])), rules, said)
        return tuple(story[place] for place in range(count))

    def _liking(self, seed: int) -> torch.Tensor:
        """Seed 0 gives the likeliest story. Any other favours some words, and so gives another."""
        generator = torch.Generator().manual_seed(seed % 2**63)
        return torch.randn(len(self._allowed), generator=generator) * (SEED_SPREAD if seed else 0)

    def _new_sentence(self, cue: Cue, rules: Rules, said: set[tuple[str, ...]]) -> str:
        """The likeliest per word that the story does not have yet."""
        for width in WIDTHS:
            (beam,), (scores,) = search(self.trained.model.decoder, cue, width, rules)
            best_first = (scores / lengths(beam)).argsort(descending=True)
            for tokens in self.trained.words.decode(beam[best_first[: scores.isfinite().sum()]]):
                sentence = prose.as_sentence(tokens)
                if (words := prose.words_of(sentence)) and words not in said:
                    return sentence
        raise AlbumtaleError("This writer knows too few words for a story: train it on more.")


def _plain_title(shots: Sequence[Shot], opening: str) -> str:
    """For a model with no topic agent: where and when, or else the story's first words."""
    place = next((shot.place for shot in shots if shot.place), None)
    month = next((f"{shot.taken:%B %Y}" for shot in shots if shot.taken), None)
    return ", ".join(filter(None, [place, month])) or " ".join(opening.split()[:10]).rstrip(".,")


def _as_clause(sentence: str) -> str:
    """To go on from a phrase, so without a capital that it has only for coming first."""
    return prose.as_sentence(f"so {prose.tokenise(sentence)}").removeprefix("So ")
