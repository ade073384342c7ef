"""The stories that the narrator learns from, and reading them from JSON Lines."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.errors import AlbumtaleError
from engine.narrator.brief import Brief, Scene, one_line
from engine.story import MAX_PHOTOS, VOICES

CORPUS = Path(__file__).parent / "corpus"
# Learned first. It tells of more of the rare sights, in a style that is too hard to end on.
PRIMER = Path(__file__).parent / "primer"
WITH_IDEAS = Path(__file__).parent / "with_ideas"  # learned last


@dataclass(frozen=True)
class Example:
    brief: Brief
    sentences: tuple[str, ...]  # an empty one is not learned from
    title: str  # likewise
    # For each photo, other sentences with their ratings: higher is better.
    candidates: tuple[dict[str, float], ...] = field(default=(), repr=False)


def read_corpus(folder: Path) -> list[Example]:
    """Every `*.jsonl` file in the folder, in the format that docs/writers.md describes."""
    examples = []
    for path in sorted(folder.glob("*.jsonl")):
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            try:
                if line.strip():
                    examples.append(_example(json.loads(line)))
            except KeyError as error:
                raise AlbumtaleError(f"{path}, line {number}: {error} is missing.") from error
            except (ValueError, TypeError, AttributeError) as error:
                raise AlbumtaleError(f"{path}, line {number} is not a story: {error}") from error
    return examples


def _example(story: dict[str, Any]) -> Example:
    photos = story["photos"]
    if not 1 <= len(photos) <= MAX_PHOTOS:
        raise ValueError(f"it needs 1 to {MAX_PHOTOS} photos")
    if (voice := story.get("voice") or "we") not in VOICES:
        raise ValueError(f"its voice must be one of {', '.join(VOICES)}")
    scenes = tuple(
        Scene(
            one_line(photo["note"]),
            _text(photo, "time"),
            _people(photo),
            _text(photo, "caption"),
            _text(photo, "idea"),
        )
        for photo in photos
    )
    topic, place, month, hint = (_text(story, key) for key in ("topic", "place", "month", "hint"))
    brief = Brief(scenes, topic, place, month, hint, voice, _text(story, "season"))
    sentences = tuple(one_line(photo["sentence"]) for photo in photos)
    candidates = tuple(
        {one_line(text): float(rating) for text, rating in photo.get("candidates", {}).items()}
        for photo in photos
    )
    return Example(brief, sentences, _text(story, "title"), candidates)


def _text(record: dict[str, Any], key: str) -> str:
    return one_line(record.get(key) or "")


def _people(photo: dict[str, Any]) -> tuple[str, ...]:
    if not isinstance(people := photo.get("people") or [], list):
        raise ValueError("its people must be a list")
    return tuple(map(one_line, people))
