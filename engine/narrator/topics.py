"""The topic agent: what occasion a whole stream shows, or that it cannot tell."""

import tomllib
from dataclasses import dataclass

import numpy as np

import resources
from engine.encoder import Encoder
from engine.narrator.words import content_words

_SHARPNESS = 112.0  # SigLIP 2's own logit scale
_TEXT_SHARPNESS = 20.0  # cosines between two texts spread about five times as widely
_HINT_BONUS, _GRIM_BONUS, _VAGUE_PENALTY = 8.0, 10.0, 3.0
_SURE, _SURE_IF_GRAVE, _SURE_OF_GROUP = 0.55, 0.8, 0.6
_SOBER_FROM = 0.35  # a cheerful funeral is worse than a quiet picnic
_EMPTY = {"day", "time", "visit", "trip", "walk", "look", "stop", "party"}


@dataclass(frozen=True)
class Topic:
    name: str  # empty if the agent cannot tell
    sober: bool


class TopicAgent:
    def __init__(self, encoder: Encoder) -> None:
        groups = tomllib.loads((resources.ROOT / "prompts" / "topics.toml").read_text("utf-8"))
        rows = [(g, name, entry) for g, topics in groups.items() for name, entry in topics.items()]
        self._groups = np.array([group for group, _, _ in rows])
        self._names = [name for _, name, _ in rows]
        self._grave = np.array([entry.get("grave", False) for _, _, entry in rows])
        self._vague = np.array([entry.get("vague", False) for _, _, entry in rows])
        self._sober = np.array([entry.get("sober", False) for _, _, entry in rows])
        looks = [entry["looks"] for _, _, entry in rows]
        self._looks_of = [(group, name) for group, name, entry in rows for _ in entry["looks"]]
        self._starts = np.cumsum([0, *map(len, looks[:-1])])
        self._looks = encoder.embed_prompts([f"a photo of {x}." for some in looks for x in some])

    def choose(
        self,
        photos: np.ndarray,
        hint: str,
        sad: bool,
        texts: np.ndarray | None = None,
        grim: float = 0.0,
    ) -> Topic:
        """From the photos' embeddings and, to revise that, those of what has been written.

        `grim` is the share of the notes that show something sad.
        """
        scores = _SHARPNESS * self._fit(photos) - _VAGUE_PENALTY * self._vague
        if texts is not None:
            scores += _TEXT_SHARPNESS * self._fit(texts)
        scores += _GRIM_BONUS * grim * self._sober
        said = content_words(hint)
        for i, name in enumerate(self._names):
            if (words := content_words(name) - _EMPTY) and words <= said:
                scores[i] += _HINT_BONUS
        belief = np.exp(scores - scores.max())
        belief /= belief.sum()

        best = int(belief.argmax())
        sober = sad or bool(belief[self._sober].sum() >= _SOBER_FROM)
        if sober and not self._sober[best]:
            return Topic("", True)
        if belief[best] >= (_SURE_IF_GRAVE if self._grave[best] else _SURE):
            return Topic(self._names[best], sober)
        group = self._groups[best]
        sure = belief[self._groups == group].sum() >= _SURE_OF_GROUP
        return Topic(str(group) if sure and not sober else "", sober)

    def looks(self, topic: Topic) -> np.ndarray:
        """Embeddings of what its photos look like; none if it has no name."""
        return self._looks[[topic.name in names for names in self._looks_of]]

    def _fit(self, vectors: np.ndarray) -> np.ndarray:
        """Per topic, the mean over the stream of the likeness to that topic's nearest look."""
        return np.maximum.reduceat(vectors @ self._looks.T, self._starts, axis=1).mean(0)
