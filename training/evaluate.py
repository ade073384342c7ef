"""Writing a split's stories with any writer, and scoring them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from engine.checkpoint import read_manifest
from engine.errors import AlbumtaleError
from engine.photo import UnreadablePhoto
from engine.recurrent.backbones import SIGLIP
from engine.recurrent.beam import search
from engine.recurrent.prose import tokenise
from engine.recurrent.storyteller import Storyteller
from engine.recurrent.trained import Trained
from engine.srt.generator import Generator
from engine.story import Request, Shot
from engine.tavst.model import Tavst
from engine.writers import find_writer, load_writer
from training.data.dataset import Split, group_key, one_each, read_stories, references_of
from training.data.features import Extractor
from training.data.stories import Story
from training.metrics.consistency import repetition, sentiment
from training.metrics.files import write_stories
from training.metrics.java import require_java
from training.metrics.scores import Scores

_MODELS = {"tavst": Tavst, "srt": Generator}
_STORIES_AT_ONCE = 64


@dataclass
class Written:
    """A writer's stories beside the people's. All texts are tokenised."""

    protocol: str
    stories: list[Story]  # one of each group, for its photos, title and event
    sentences: list[list[str]]
    topics: list[str] | None
    references: dict[str, list[str]]

    @property
    def predictions(self) -> dict[str, str]:
        pairs = zip(self.stories, self.sentences, strict=True)
        return {group_key(story, self.protocol): " ".join(told) for story, told in pairs}

    def save(self, folder: Path) -> None:
        """As the two files that `score` takes."""
        predictions = {key: [text] for key, text in self.predictions.items()}
        write_stories(folder / "predictions.json", predictions)
        write_stories(folder / "references.json", self.references)

    def scores(self) -> Scores:
        return Scores(self.predictions, self.references, self.protocol)

    def other_measures(self) -> dict[str, Any]:
        return {
            "stories": len(self.stories),
            "topic": self.topic_scores(),
            "sentiment": sentiment(self.sentences, [story.event for story in self.stories]),
            "repetition": repetition(self.sentences),
        }

    def topic_scores(self) -> dict[str, float] | None:
        pairs = [(s, t) for s, t in zip(self.stories, self.topics or [], strict=False) if s.title]
        if not pairs:
            return None
        titles = {story.album: [story.title] for story, _ in pairs}
        return Scores({s.album: topic for s, topic in pairs}, titles, self.protocol).overall()


def write_split(
    writer: str,
    data: Path,
    split: str,
    protocol: str,
    extractor: Extractor,
    limit: int | None = None,
) -> Written:
    folder = find_writer(writer)
    require_java()
    build = _MODELS.get(read_manifest(folder).kind)
    trained = Trained.load(folder, build) if build else None
    stories = read_stories(data, split, trained.backbone if trained else SIGLIP, extractor)
    chosen = list(one_each(stories, protocol).values())[:limit]
    told = _decode(trained, chosen, extractor) if trained else _ask(writer, chosen, extractor)
    return Written(protocol, *told, references_of(stories, protocol))


Told = tuple[list[Story], list[list[str]], list[str] | None]


def _decode(trained: Trained, stories: list[Story], extractor: Extractor) -> Told:
    """As the papers do: plain beam search, placeholders and repetition included."""
    runtime, has_topics = extractor.runtime, bool(trained.model.shape.topic_words)
    if isinstance(stories[0].sources[0], str):
        if not trained.bridge:
            raise AlbumtaleError("This writer was trained on photos, and this data has captions.")
        trained.load_backbone(runtime)  # refuses another encoder's embeddings
    split = Split.extract(
        stories, lambda: trained.load_backbone(runtime), extractor, titled=has_topics
    )
    trained.require_width(split.features.shape[1])
    features = trained.from_photos(split.features) if split.has_photos else split.features
    model = trained.model.to(runtime.device.torch)
    sentences, topics = tell(model, features[split.photos], trained.recipe["beam"])
    told = [trained.words.decode(story) for story in sentences]
    return split.stories, told, None if topics is None else trained.topic_words.decode(topics)


def _ask(name: str, stories: list[Story], extractor: Extractor) -> Told:
    """Any other writer, as the app uses it."""
    if not isinstance(stories[0].sources[0], Path):
        raise AlbumtaleError(f"The writer {name} needs photos, and this data has only captions.")
    writer, tellings = load_writer(name, extractor.runtime), {}
    for done, story in enumerate(stories):
        extractor.on_progress("Writing", done, len(stories))
        try:
            tellings[story] = writer.write(
                Request(tuple(Shot(Path(str(s))) for s in story.sources))
            )
        except UnreadablePhoto:
            if not tellings and story is stories[-1]:
                raise
    sentences = [[tokenise(s) for s in telling.sentences] for telling in tellings.values()]
    return list(tellings), sentences, [tokenise(telling.topic) for telling in tellings.values()]


@torch.no_grad()
def tell(model: Storyteller, features: Tensor, beam: int) -> tuple[Tensor, Tensor | None]:
    """Sentences [stories, photos, places] and topics [stories, places], from features."""
    sentences, topics = [], []
    for part in features.split(_STORIES_AT_ONCE):
        plan = model.plan(part.to(model.standardise.mean.device))
        sentences.append(search(model.decoder, plan.cue, beam)[0][:, 0])
        topics += [] if plan.topics is None else [plan.topics]
    stories = torch.cat(sentences).unflatten(0, features.shape[:2]).cpu()
    return stories, torch.cat(topics).cpu() if topics else None
