"""Predictions and references as JSON: {id: text} or {id: [text, ...]}."""

import json
from collections import Counter
from pathlib import Path

from engine.errors import AlbumtaleError
from engine.files import replacing
from training.data.stories import read_json

MAX_WORDS = 2000  # METEOR's alignment is quadratic


def read_references(path: Path) -> dict[str, list[str]]:
    def unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
        for key, times in Counter(key for key, _ in pairs).most_common(1):
            if times > 1:
                raise AlbumtaleError(f"{path} has the id {key!r} {times} times.")
        return dict(pairs)

    stored = read_json(path, object_pairs_hook=unique)
    if not isinstance(stored, dict) or not stored:
        raise AlbumtaleError(f'{path} must be an object of stories: {{"id": ["a story", ...]}}.')
    texts = {key: value if isinstance(value, list) else [value] for key, value in stored.items()}
    for key, group in texts.items():
        if not group or not all(isinstance(text, str) for text in group):
            raise AlbumtaleError(f"In {path}, {key!r} must be a text or a list of texts.")
        if any(len(text.split()) > MAX_WORDS for text in group):
            raise AlbumtaleError(f"In {path}, {key!r} is longer than {MAX_WORDS} words.")
    return texts


def read_predictions(path: Path) -> dict[str, str]:
    texts = read_references(path)
    for key, group in texts.items():
        if len(group) > 1:
            raise AlbumtaleError(
                f"In {path}, {key!r} has {len(group)} stories: predictions take one each, "
                "and come before the references."
            )
    return {key: text for key, (text,) in texts.items()}


def write_stories(path: Path, stories: dict[str, list[str]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(stories, indent=1))
