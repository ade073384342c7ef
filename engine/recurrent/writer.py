"""Either paper's model as a writer: ordinary prose, with no sentence twice."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from engine.errors import AlbumtaleError
from engine.habits import starts_sentence
from engine.narrator.brief import Brief
from engine.recurrent import prose
from engine.recurrent.backbones import SIGLIP, load_picture
from engine.recurrent.beam import Rules, search
from engine.recurrent.decoder import Cue
from engine.recurrent.trained import Trained
from engine.recurrent.vocabulary import END, lengths
from engine.runtime import Runtime
from engine.story import OnDraft, Request, Shot, Telling

WIDTHS = (8, 32, 256)  # of the beam; a wider one is tried when a photo has nothing new to say
MIN_WORDS = 4
GUIDANCE = 0.5  # without it, every photo is "We had a great time."
REPETITION_COST = 1.5  # in log-probability per word, for a sentence whose words are all used
SEED_SPREAD = 0.8  # of each word's random bonus, for seeds other than 0

Candidate = tuple[str, float]


class RecurrentWriter:
    """Runs on the processor, where a model this small is done before a GPU has warmed up."""

    def __init__(self, trained: Trained, runtime: Runtime) -> None:
        self.trained, self._runtime = trained, runtime
        words = trained.words.words
        bias = torch.tensor([0.0 if prose.is_prose(word) else -torch.inf for word in words])
        bias[END] = 0
        once = [word.isalpha() and word not in prose.SMALL_WORDS for word in words]
        self._rules = Rules(bias, min(MIN_WORDS, trained.habits.shortest), torch.tensor(once))
        self.backbone = trained.load_backbone(runtime)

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
        habits = self.trained.habits.suited(request.voice, Brief.of(request).is_sad)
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
        rules = self._seeded(request.seed)
        places = range(len(request.shots))
        story = {place: request.keep[place] for place in places if place in request.keep}
        for width in WIDTHS:
            if not (open_places := [place for place in places if place not in story]):
                break
            rows = torch.tensor(open_places)
            guided = replace(rules, neutral=cue.take(rows + len(places)), guidance=GUIDANCE)
            found = self._candidates(cue.take(rows), width, guided)
            for place, candidates in zip(open_places, found, strict=True):
                if sentence := _freshest(candidates, list(story.values())):
                    story[place] = sentence
        if len(story) < len(places):
            raise AlbumtaleError("This writer knows too few words for a story: train it on more.")
        return tuple(story[place] for place in places)

    def _seeded(self, seed: int) -> Rules:
        """Seed 0 gives the likeliest story. Any other favours some words, and so gives another."""
        if seed == 0 or self._rules.bias is None:
            return self._rules
        generator = torch.Generator().manual_seed(seed % 2**63)
        bonus = torch.randn(len(self._rules.bias), generator=generator) * SEED_SPREAD
        assert self._rules.once is not None
        return replace(self._rules, bias=self._rules.bias + bonus * self._rules.once)

    def _candidates(self, cue: Cue, width: int, rules: Rules) -> list[list[Candidate]]:
        sentences, scores = search(self.trained.model.decoder, cue, width, rules)
        return [
            list(zip(self.trained.words.decode(beam[real]), per_word[real].tolist(), strict=True))
            for beam, per_word, real in zip(
                sentences, scores / lengths(sentences), scores.isfinite(), strict=True
            )
        ]


def _as_clause(sentence: str) -> str:
    """To go on from a phrase, so without a capital that it has only for coming first."""
    return prose.as_sentence(f"so {prose.tokenise(sentence)}").removeprefix("So ")


def _freshest(candidates: Sequence[Candidate], story: Sequence[str]) -> str | None:
    """The likeliest sentence, less a cost for words that the story has used."""
    said = {prose.words_of(sentence) for sentence in story}
    used = {word for words in said for word in words}
    scored = []
    for tokens, score in candidates:
        sentence = prose.as_sentence(tokens)
        if (words := prose.words_of(sentence)) and words not in said:
            content = set(words) - prose.SMALL_WORDS
            repeated = len(content & used) / len(content) if content else 1.0
            scored.append((score - REPETITION_COST * repeated, sentence))
    return max(scored)[1] if scored else None


def _plain_title(shots: Sequence[Shot], opening: str) -> str:
    """For a model with no topic agent: where and when, or else the story's first words."""
    place = next((shot.place for shot in shots if shot.place), None)
    month = next((f"{shot.taken:%B %Y}" for shot in shots if shot.taken), None)
    return ", ".join(filter(None, [place, month])) or " ".join(opening.split()[:10]).rstrip(".,")
