"""What training either paper's model has in common, from the data to the saved writer."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from engine.checkpoint import MANIFEST, read_manifest
from engine.encoder import Encoder
from engine.errors import AlbumtaleError
from engine.recurrent.backbones import CONVNETS, SIGLIP, ConvNet, load_backbone
from engine.recurrent.bridge import Bridge
from engine.recurrent.decoder import Decoder
from engine.recurrent.storyteller import Shape, Storyteller
from engine.recurrent.trained import FEATURE_FILES, Trained
from engine.recurrent.vocabulary import END, Vocabulary
from engine.tavst.model import MAX_TOPIC_WORDS
from training import processes
from training.data.dataset import (
    Split,
    is_feature_file,
    layout_of,
    one_each,
    read_stories,
    references_of,
)
from training.data.features import Extractor
from training.data.stories import StandIn
from training.evaluate import tell
from training.loop import Stage, Step, Trainer
from training.metrics.java import meteor, require_java
from training.recipe import Recipe, share_steps


@dataclass(frozen=True)
class Job:
    """A request to train."""

    data: Path
    out: Path
    extractor: Extractor
    backbone: str | None = None  # by default the paper's, or SigLIP 2 for captions
    max_steps: int | None = None
    seed: int = 0


class Batch(NamedTuple):
    features: Tensor  # [stories, photos, width]
    sentences: Tensor  # [stories * photos, places]
    titles: Tensor  # [stories, places]
    texts: list[str]  # the sentences, with their rare words


class Run:
    def __init__(self, kind: str, job: Job, recipe: Recipe, *, titled: bool = False) -> None:
        self.kind, self.job, self.recipe = kind, job, recipe
        has_captions = layout_of(job.data) == "captioned"
        self.backbone_name = job.backbone or (SIGLIP if has_captions else recipe.BACKBONE)
        if (job.out / MANIFEST).exists() and (other := read_manifest(job.out).kind) != kind:
            raise AlbumtaleError(f"{job.out} holds a {other} writer: train into another folder.")
        require_java()
        source = self.backbone_name, job.extractor
        self._train = read_stories(job.data, "train", *source, recipe.stand_ins)
        self._val = read_stories(job.data, "val", *source)
        job.out.mkdir(parents=True, exist_ok=True)
        self.extract(titled=titled)
        stories = self.train.stories
        self.bridge = self._bridge_the_gap() if has_captions else None
        texts = [sentence for story in stories for sentence in story.sentences]
        titles = [story.title for story in stories]
        self.words = Vocabulary.count(texts, recipe.min_count)
        self.topic_words = Vocabulary.count(titles if titled else [], recipe.min_count)
        if len(self.words) < 3 or (titled and len(self.topic_words) < 3):
            raise AlbumtaleError(
                f"No word appears {recipe.min_count} times in these stories or in their titles: "
                "use more data, or --set min_count=1."
            )
        self.sentences = self.words.encode(texts, recipe.max_words).unflatten(0, (len(stories), -1))
        self.titles = self.topic_words.encode(titles, MAX_TOPIC_WORDS)
        self.device = job.extractor.runtime.device
        torch.manual_seed(job.seed)

    @cached_property
    def backbone(self) -> ConvNet | Encoder:
        return load_backbone(self.backbone_name, self.job.extractor.runtime)

    def extract(self, *, titled: bool = False) -> None:
        """Find the features, with the backbone as it is now."""
        source = (lambda: self.backbone), self.job.extractor
        self.train = Split.extract(self._train, *source, titled=titled)
        self.val = Split.extract(list(one_each(self._val, "album").values()), *source)

    def _bridge_the_gap(self) -> Bridge:
        """Also moves the stand-ins among the captions, so they cannot give their words away."""
        features = self.train.features
        standing_in = torch.tensor([isinstance(s, StandIn) for s in self.train.sources])
        if standing_in.all():
            raise AlbumtaleError(f"The training stories of {self.job.data} have no captions.")
        captions = features[~standing_in]
        order = torch.randperm(len(captions), generator=torch.Generator().manual_seed(0))
        bridge = Bridge.of(captions[order[: self.recipe.bridge_captions]])
        if standing_in.any():
            features[standing_in] = bridge.from_sentences(features[standing_in]).half()
        return bridge

    def shape(self, **more: int) -> Shape:
        r = self.recipe
        sizes = self.train.features.shape[1], len(self.words), r.hidden, r.embedding, r.max_words
        return Shape(*sizes, r.dropout, r.noise, r.feature_length, **more)

    def trainer(self, teller: Storyteller, model: torch.nn.Module, *ignore: str) -> Trainer:
        """`model` holds `teller`. `ignore` are settings that the stages name themselves."""
        teller.standardise.mean.copy_(self.train.features.mean(0, dtype=torch.float32))
        start_at_frequencies(teller.decoder, self.sentences.flatten(0, 1))
        self._teller, self._fingerprint = teller, self._base_fingerprint()
        digest = hashlib.sha256()
        for story in self.train.stories:
            digest.update(repr((story.sentences, story.title)).encode())
        identity = {name: v for name, v in self.recipe.identity().items() if name not in ignore}
        identity |= {"backbone": f"{self.backbone_name} {self._fingerprint}"}
        identity |= {"data": digest.hexdigest()[:16]}
        meteor("album")
        return Trainer(
            model.to(self.device.torch),
            self.job.out,
            identity,
            self.job.seed,
            self.device.dtype,
            self.job.extractor.on_progress,
        )

    def plan(self, **epochs: float) -> None:
        planned = {n: self.recipe.steps_in(e, len(self.train.stories)) for n, e in epochs.items()}
        self.steps = share_steps(planned, self.job.max_steps)

    def stage(
        self,
        name: str,
        losses: Callable[[Step], Mapping[str, Tensor]],
        learning_rate: float,
        *,
        pretraining: bool = False,
        validated: bool = True,
        **more: Any,
    ) -> Stage:
        examples, steps = len(self.train.stories), self.steps[name]
        decay = pretraining and self.recipe.decay
        return Stage(
            name,
            losses,
            examples,
            self.recipe.batch_size,
            steps,
            learning_rate,
            warmup_steps=min(50, steps // 10) if decay else 0,
            decay=decay,
            validate=self._validate if validated else None,
            validate_every=self.recipe.steps_in(self.recipe.validate_epochs, examples),
            **more,
        )

    def batch(self, examples: Sequence[int]) -> Batch:
        rows, device = torch.tensor(examples), self.device.torch
        return Batch(
            self.train.features[self.train.photos[rows]].to(device),
            self.sentences[rows].flatten(0, 1).to(device),
            self.titles[rows].to(device),
            [sentence for row in examples for sentence in self.train.stories[row].sentences],
        )

    def _validate(self) -> float:
        """METEOR under the album protocol, in percent."""
        told, _ = tell(self._teller, self.val.features[self.val.photos], self.recipe.beam)
        references = references_of(self._val, "album")
        statistics = meteor("album").statistics(
            [" ".join(self.words.decode(story)) for story in told],
            [references[story.album] for story in self.val.stories],
        )
        return 100 * meteor("album").evaluate(statistics)[1]

    def _base_fingerprint(self) -> str:
        from_files = is_feature_file(self.train.sources[0])
        return FEATURE_FILES if from_files else self.backbone.fingerprint

    def finish(
        self, score: float | None, tuned: Mapping[str, Tensor] | None = None
    ) -> dict[str, Any]:
        """Save the writer, and say what was done."""
        report = {
            "stories": len(self.train.stories),
            "stories_left_out": len(self._train) - len(self.train.stories),
            "steps": self.steps,
            "seed": self.job.seed,
            "validation_meteor": score,
        }
        if processes.is_first():
            Trained(
                self.kind,
                self.backbone_name,
                CONVNETS.get(self.backbone_name) or self.backbone.name,
                self._fingerprint,
                self._teller,
                self.words,
                self.topic_words,
                asdict(self.recipe) | report,
                self.bridge,
                tuned or {},
            ).save(self.job.out)
        return report


def start_at_frequencies(decoder: Decoder, sentences: Tensor) -> None:
    """Spare the first few hundred steps, which would only learn how common each word is."""
    counts = sentences.flatten().bincount(minlength=len(decoder.word_bias)).float()
    counts[END] = len(sentences)
    decoder.word_bias.data.copy_((counts + 1).log() - counts.sum().log())
