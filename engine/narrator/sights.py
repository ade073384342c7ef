"""The tree of what photos show, in `resources/sights/`.

A photo that shows a sight shows its parent too, so a doubtful sight can give way to a broader one.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import torch

import resources
from engine.encoder import Encoder
from engine.narrator.words import content_words, singular

FOLDER = resources.ROOT / "sights"
VECTORS = FOLDER / "vectors.safetensors"


@dataclass(frozen=True, eq=False)
class Sight:
    looks: tuple[str, ...]  # phrases to match a photo against; the first is what may be said
    parent: "Sight | None"
    common: int  # 1 to 5: how often albums show it
    plain: int  # 1 to 3: how seldom it is a guess
    worth: int  # 1 to 3: from a category that nobody would say, to something concrete

    @property
    def phrase(self) -> str:
        return self.looks[0]

    @cached_property
    def line(self) -> tuple["Sight", ...]:
        """Itself, and every broader sight."""
        return (self, *self.parent.line) if self.parent else (self,)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(map(singular, content_words(self.phrase)))

    @cached_property
    def implied(self) -> frozenset[str]:
        """Its words, and those of every broader sight."""
        return self.words | self.parent.implied if self.parent else self.words


@cache
def read_sights() -> tuple[Sight, ...]:
    sights: list[Sight] = []
    for path in sorted(FOLDER.glob("*.txt")):
        line: list[Sight] = []
        for row in path.read_text("utf-8").splitlines():
            del line[(len(row) - len(row.lstrip())) // 2 :]
            ratings, looks = row.split(maxsplit=1)
            parent = line[-1] if line else None
            line.append(Sight(tuple(looks.split(" | ")), parent, *map(int, ratings)))
            sights.append(line[-1])
    return tuple(sights)


def prompts() -> list[str]:
    """What the encoder reads for each look of each sight, in order."""
    return [f"a photo of {look}." for sight in read_sights() for look in sight.looks]


class EmbeddedSights:
    def __init__(self, encoder: Encoder) -> None:
        self.looks = encoder.embed_prompts(prompts(), VECTORS)  # a row for each of `prompts`
        self._centre = self.looks.mean(0)
        self._on_device = torch.from_numpy(self.looks).to(encoder.device)

    def fits(self, photos: np.ndarray) -> np.ndarray:
        """Cosines: [photos, looks]."""
        # By torch, as NumPy's own threads would go on spinning beside the model's.
        return (torch.tensor(photos).to(self._on_device) @ self._on_device.T).cpu().numpy()

    def directions(self, phrases: np.ndarray) -> np.ndarray:
        """Embedded phrases, without what all phrases have in common."""
        return unit(phrases - self._centre)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()
