"""What the writer and the evaluation need from either paper's model."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.recurrent.decoder import Cue, Decoder

PHOTOS = 5  # in a training story


@dataclass(frozen=True)
class Shape:
    """All that building a model takes. A checkpoint stores it."""

    features: int
    words: int
    hidden: int
    embedding: int
    max_words: int
    dropout: float = 0.0
    noise: float = 0.0  # on the features while training, relative to their size
    feature_length: float = 25.0  # of a standardised feature vector
    topic_words: int = 0  # TAVST only; none makes it VST
    iterations: int = 0  # TAVST only


class Plan(NamedTuple):
    cue: Cue  # for each photo of each story
    topics: Tensor | None  # [stories, places]


class Standardiser(nn.Module):
    """Centres features and scales each to one length, so that one recipe suits every backbone."""

    mean: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.length = shape.feature_length
        self.noise = shape.noise * self.length / shape.features**0.5
        self.register_buffer("mean", torch.zeros(shape.features))

    def forward(self, features: Tensor) -> Tensor:
        features = F.normalize(features.float() - self.mean, dim=-1) * self.length
        if self.training and self.noise:
            return features + self.noise * torch.randn_like(features)
        return features


class Storyteller(nn.Module):
    def __init__(self, shape: Shape, context: int) -> None:
        super().__init__()
        self.shape = shape
        self.standardise = Standardiser(shape)
        self.decoder = Decoder(
            shape.words, shape.embedding, shape.hidden, shape.max_words, shape.dropout, context
        )

    def plan(self, features: Tensor) -> Plan:
        """Everything before the last decoding, from features [stories, photos, width]."""
        raise NotImplementedError
