"""Whatever `--data` names, as splits of stories with features."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from engine.encoder import Encoder
from engine.errors import AlbumtaleError
from engine.recurrent.backbones import SIGLIP, ConvNet
from training.data import blogs, captioned, official, titles
from training.data.features import Extractor
from training.data.stories import Source, Story


def layout_of(data: Path) -> str:
    if not data.exists():
        raise AlbumtaleError(f"No such folder or file: {data}")
    if data.is_dir() and official.recognises(data):
        return "official"
    if data.is_dir() and captioned.recognises(data):
        return "captioned"
    if _blog_file(data):
        return "blogs"
    raise AlbumtaleError(
        f"{data} holds no stories: it needs sis/train.story-in-sequence.json, train.jsonl.gz, "
        "or the one JSON file of a blog dataset."
    )


def _blog_file(data: Path) -> Path | None:
    files = [data] if data.is_file() else list(data.glob("*.json"))
    return files[0] if len(files) == 1 else None


def read_stories(
    data: Path, split: str, backbone: str, extractor: Extractor, stand_ins: bool = False
) -> list[Story]:
    layout = layout_of(data)
    if layout == "official":
        stories = official.read(data, split, backbone)
    elif layout == "blogs":
        stories = blogs.read(_blog_file(data) or data, split, extractor)
    elif backbone == SIGLIP:
        stories = captioned.read(data, split, stand_ins)
    else:
        raise AlbumtaleError(f"{data} has captions, not photos: only {SIGLIP} can read those.")
    if not any(all(story.sources) for story in stories):
        raise AlbumtaleError(f"The {split} split of {data} has no story with all its photos.")
    return stories


def group_key(story: Story, protocol: str) -> str:
    """Stories with one key are each other's references: an album's, or a photo sequence's."""
    return story.album if protocol == "album" else "_".join([story.album, *story.photos])


def references_of(stories: list[Story], protocol: str) -> dict[str, list[str]]:
    references = defaultdict(list)
    for story in stories:
        references[group_key(story, protocol)].append(story.text)
    return dict(references)


def one_each(stories: list[Story], protocol: str) -> dict[str, Story]:
    """The first story of each group that has all its photos. A writer is given these."""
    firsts: dict[str, Story] = {}
    for story in stories:
        if all(story.sources):
            firsts.setdefault(group_key(story, protocol), story)
    return firsts


@dataclass
class Split:
    """Stories that have features for all their photos."""

    stories: list[Story]
    sources: list[Source]
    features: torch.Tensor  # float16 [sources, width]
    photos: torch.Tensor  # [stories, photos]: rows of `features`

    @classmethod
    def extract(
        cls,
        stories: list[Story],
        backbone: Callable[[], ConvNet | Encoder],
        extractor: Extractor,
        *,
        titled: bool = False,
    ) -> "Split":
        """`backbone` is called only if there are photos to look at."""
        stories = [story for story in stories if all(story.sources)]
        wanted: list[Any] = list(dict.fromkeys(s for story in stories for s in story.sources))
        found: dict[Any, np.ndarray]
        if isinstance(wanted[0], str):
            found = extractor.texts(wanted)
        elif is_feature_file(wanted[0]):
            found = extractor.files(wanted)
        else:
            found = extractor.photos(wanted, backbone())
        stories = [story for story in stories if all(s in found for s in story.sources)]
        if not stories:
            unreadable = next(source for source in wanted if source not in found)
            raise AlbumtaleError(f"Every story has a photo that cannot be read, as {unreadable}.")
        rows = {source: row for row, source in enumerate(found)}
        return cls(
            titles.label(stories, found, extractor) if titled else stories,
            list(found),
            torch.from_numpy(np.stack(list(found.values()))),
            torch.tensor([[rows[source] for source in story.sources] for story in stories]),
        )

    @property
    def has_photos(self) -> bool:
        return isinstance(self.sources[0], Path) and not is_feature_file(self.sources[0])


def is_feature_file(source: Source | None) -> bool:
    return isinstance(source, Path) and source.suffix == ".npy"
