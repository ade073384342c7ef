"""The topic agent: what occasion a whole stream shows, or that it cannot tell."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import resources
from engine.encoder import Encoder
from engine.narrator.mood import Mood
from engine.narrator.sights import EmbeddedSights, softmax, unit
from engine.narrator.words import content_words

_SHARPNESS = 112.0  # SigLIP 2's own logit scale
_TEXT_SHARPNESS = 20.0  # cosines between two texts spread about five times as widely
# Photos can have the feel of a topic and show nothing of it, as any barren land has of a volcano.
_LEAST_SUPPORT = 0.15
_HINT_BONUS, _GRIM_BONUS, _VAGUE_PENALTY = 8.0, 10.0, 4.5
_SURE, _SURE_IF_GRAVE, _SURE_OF_GROUP = 0.55, 0.8, 0.6
# A cheerful funeral is worse than a quiet picnic, so bland notes cannot lift a sober mood.
_SOBER_FROM, _SOBER_AT_SIGHT = 0.35, 0.5
_DIFFICULT = "a difficult day"
_EMPTY = {"day", "time", "visit", "trip", "walk", "look", "stop", "party"}


@dataclass(frozen=True)
class Topic:
    name: str  # empty if the agent cannot tell
    sober: bool
    sad: bool = False  # a church service is sober, and a funeral is sad too


@dataclass(frozen=True)
class Written:
    """What a story has so far, as embeddings."""

    notes: np.ndarray
    told: Sequence[np.ndarray] = ()  # its sentences
    grim: float = 0.0  # the share of the notes that show something sad


class TopicAgent:
    def __init__(self, encoder: Encoder) -> None:
        groups = tomllib.loads((resources.ROOT / "prompts" / "topics.toml").read_text("utf-8"))
        rows = [(g, name, entry) for g, topics in groups.items() for name, entry in topics.items()]
        self._groups = np.array([group for group, _, _ in rows])
        self._names = [name for _, name, _ in rows]
        self._words = [content_words(name) - _EMPTY for name in self._names]
        self._grave = np.array([entry.get("grave", False) for _, _, entry in rows])
        self._vague = np.array([entry.get("vague", False) for _, _, entry in rows])
        self._sober = np.array([entry.get("sober", False) for _, _, entry in rows])
        self._difficult = self._groups == _DIFFICULT
        self._sad = [entry.get("sad", False) for _, _, entry in rows]
        looks = [entry["looks"] for _, _, entry in rows]
        self._looks_of = [(group, name) for group, name, entry in rows for _ in entry["looks"]]
        self._starts = np.cumsum([0, *map(len, looks[:-1])])
        self._looks = encoder.embed_prompts([f"a photo of {x}." for some in looks for x in some])
        self.sights = EmbeddedSights(encoder)
        self._directions = unit(np.add.reduceat(self.sights.directions(self._looks), self._starts))

    def choose(
        self, photos: np.ndarray, hint: str, mood: Mood, written: Written | None = None
    ) -> Topic:
        """From the photos' embeddings and, to revise that, from what has been written."""
        said = content_words(hint)
        hinted = np.array([bool(words) and words <= said for words in self._words])
        if not mood:  # "around the fire" is no hint of a fire
            hinted &= ~self._difficult
        fits = np.maximum.reduceat(photos @ self._looks.T, self._starts, axis=1).mean(0)
        scores = _SHARPNESS * fits - _VAGUE_PENALTY * self._vague + _HINT_BONUS * hinted
        sober = bool(mood) or self._is_sober(scores, _SOBER_AT_SIGHT)
        borne_out = np.ones_like(hinted)
        if written:
            scores += _TEXT_SHARPNESS * self._support(np.vstack([written.notes, *written.told]))
            scores += _GRIM_BONUS * written.grim * self._sober
            borne_out = hinted | (self._support(written.notes) >= _LEAST_SUPPORT)
        sober = sober or self._is_sober(scores, _SOBER_FROM)

        belief = softmax(scores)
        best = int(belief.argmax())
        if sober and not self._sober[best]:
            return Topic("", True)
        if borne_out[best] and belief[best] >= (_SURE_IF_GRAVE if self._grave[best] else _SURE):
            return Topic(self._names[best], sober, self._sad[best])
        group = self._groups == self._groups[best]
        sure = borne_out[group].any() and belief[group].sum() >= _SURE_OF_GROUP
        return Topic(str(self._groups[best]) if sure and not sober else "", sober)

    def looks(self, topic: Topic) -> np.ndarray:
        """The directions of what its photos look like; none if it has no name."""
        return self.sights.directions(self._looks[[topic.name in x for x in self._looks_of]])

    def _is_sober(self, scores: np.ndarray, least: float) -> bool:
        return bool(softmax(scores)[self._sober].sum() >= least)

    def _support(self, texts: np.ndarray) -> np.ndarray:
        """Per topic, the texts' mean likeness to all its looks. A zero vector says nothing."""
        each = self.sights.directions(texts) * texts.any(1, keepdims=True)
        return self._directions @ each.mean(0)
