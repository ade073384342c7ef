"""Model-labelled titles, for stories whose album has none."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from engine.recurrent.prose import SMALL_WORDS
from training.data.features import Extractor
from training.data.stories import Story

# Added to the cosine when all the album's stories use all the title's telling words.
MENTION_BONUS = 0.25
_VAGUE = SMALL_WORDS | {"day", "trip", "visit", "fun", "new", "through", "walk", "old", "small"}


def label(
    stories: Sequence[Story], features: Mapping[Any, np.ndarray], extractor: Extractor
) -> list[Story]:
    """Give each untitled album the title of titles.txt that SigLIP 2 finds nearest to it."""
    albums = defaultdict(list)
    for story in stories:
        if not story.title:
            albums[story.album].append(story)
    if not albums:
        return list(stories)
    titles = Path(__file__).with_suffix(".txt").read_text().splitlines()
    # An album is known by its captions, or else by its first story.
    captions = [
        [source for story in told for source in story.sources if isinstance(source, str)]
        or [told[0].text]
        for told in albums.values()
    ]
    unknown = (text for texts in captions for text in texts if text not in features)
    vectors = {**features, **extractor.texts([*titles, *unknown])}
    contents = np.array([np.mean([vectors[t] for t in texts], 0, np.float32) for texts in captions])
    fits = _centred(contents) @ _centred(np.array([vectors[t] for t in titles], np.float32)).T
    keywords = [set(title.split()) - _VAGUE for title in titles]
    chosen = {}
    for (album, told), fit in zip(albums.items(), fits, strict=True):
        used = [set(story.text.split()) for story in told]
        mentions = [sum(len(keys & words) for words in used) / len(keys) for keys in keywords]
        chosen[album] = titles[np.argmax(fit + MENTION_BONUS * np.array(mentions) / len(used))]
    return [
        story if story.title else replace(story, title=chosen[story.album]) for story in stories
    ]


def _centred(vectors: np.ndarray) -> np.ndarray:
    """Texts share one large direction, which says nothing about their subject."""
    offsets = vectors - vectors.mean(0) if len(vectors) > 1 else vectors
    return offsets / np.linalg.norm(offsets, axis=1, keepdims=True).clip(1e-6)
