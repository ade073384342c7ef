"""VIST without photos: {train,val,test}.jsonl.gz, where literal captions stand for them."""

import gzip
import json
import zlib
from pathlib import Path

from engine.errors import AlbumtaleError
from engine.recurrent.storyteller import PHOTOS
from training.data.stories import StandIn, Story, parsing


def recognises(data: Path) -> bool:
    return any((data / f"{split}.jsonl.gz").exists() for split in ("train", "val", "test"))


def read(data: Path, split: str, stand_ins: bool) -> list[Story]:
    """Few training stories have captions, so four in five of val's albums join them."""
    if split == "test":
        return _read(data / "test.jsonl.gz", False)
    val = _read(data / "val.jsonl.gz", stand_ins and split == "train")
    if split == "val":
        return [story for story in val if _is_held_out(story)]
    return _read(data / "train.jsonl.gz", stand_ins) + [s for s in val if not _is_held_out(s)]


def _is_held_out(story: Story) -> bool:
    return zlib.crc32(story.album.encode()) % 5 == 0


def _read(path: Path, stand_ins: bool) -> list[Story]:
    if not path.exists():
        raise AlbumtaleError(f"No such file: {path}")
    stories = []
    with parsing(path, "a file of captioned stories"), gzip.open(path) as lines:
        for number, line in enumerate(filter(bytes.strip, lines), 1):
            row = json.loads(line)
            if not len(row["sentences"]) == len(row["captions"]) == PHOTOS:
                raise ValueError(f"story {number} is not of {PHOTOS} photos")
            sources = tuple(
                captions[0] if captions else StandIn(sentence) if stand_ins else None
                for captions, sentence in zip(row["captions"], row["sentences"], strict=True)
            )
            album = row["album_id"] or f"{path.name}:{number}"
            photos = tuple(map(str, row["photo_ids"] or ()))
            stories.append(Story(album, photos, sources, tuple(row["sentences"]), "", row["label"]))
    return stories
