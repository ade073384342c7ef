"""Hyper-parameters: a paper's defaults, changed by named presets and by NAME=VALUE."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, ClassVar, Self

from engine.errors import AlbumtaleError

# What two processor cores can train in minutes, on a few thousand stories.
SMALL: dict[str, Any] = {
    "hidden": 256,
    "embedding": 256,
    "batch_size": 32,
    "min_count": 6,
    "max_words": 24,
    "dropout": 0.25,
    "noise": 0.7,
    "feature_length": 5,
    "learning_rate": 6e-3,
    "decay": True,
    "validate_epochs": 2,
}


def between(default: float, low: float, high: float) -> Any:
    """A setting with its limits. One whose default is an int must be whole."""
    return field(default=default, metadata={"limits": (low, high)})


@dataclass(frozen=True)
class Recipe:
    """What both papers' training has in common."""

    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    BACKBONE: ClassVar[str]

    hidden: int = between(512, 2, 8192)
    embedding: int = between(512, 1, 8192)
    batch_size: int = between(64, 1, 8192)
    min_count: int = between(3, 1, 10**6)  # of a word, to be in the vocabulary
    max_words: int = between(30, 4, 200)  # of a sentence
    beam: int = between(3, 1, 64)
    dropout: float = between(0.0, 0, 0.9)
    noise: float = between(0.0, 0, 10)  # on the features, relative to their size
    feature_length: float = between(25.0, 0.01, 1000)  # shorter slows the first layer's learning
    decay: bool = False  # of the learning rate while pre-training, after a short warm-up
    validate_epochs: float = between(1.0, 0.001, 10**4)
    stand_ins: bool = False  # use stories that lack captions too
    bridge_captions: int = between(6000, 1, 10**6)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, (low, high) = getattr(self, setting.name), setting.metadata.get("limits", (0, 1))
            allowed = (int, float) if type(setting.default) is float else (type(setting.default),)
            if type(value) not in allowed or not low <= value <= high:
                wanted = {bool: "true or false", int: f"a whole number from {low} to {high}"}.get(
                    type(setting.default), f"a number from {low} to {high}"
                )
                raise AlbumtaleError(
                    f"The setting {setting.name.rstrip('_')} takes {wanted}, not {value!r}."
                )
        if self.hidden % 2:
            raise AlbumtaleError("The setting hidden takes an even number.")

    @classmethod
    def choose(cls, presets: Sequence[str] = (), changes: Sequence[str] = ()) -> Self:
        values: dict[str, Any] = {}
        for preset in presets:
            if preset not in cls.PRESETS:
                raise AlbumtaleError(f"Unknown preset {preset!r}: use {', '.join(cls.PRESETS)}.")
            values |= cls.PRESETS[preset]
        names = {setting.name.rstrip("_"): setting.name for setting in fields(cls)}
        for change in changes:
            name, _, value = change.partition("=")
            if name not in names:
                raise AlbumtaleError(f"Unknown setting {name!r}: use {', '.join(names)}.")
            try:
                values[names[name]] = json.loads(value.lower())
            except ValueError:
                values[names[name]] = value
        return cls(**values)

    def identity(self) -> dict[str, Any]:
        """What a resumed run must share: all but the lengths of the stages."""
        return {name: value for name, value in asdict(self).items() if not name.endswith("_epochs")}

    def steps_in(self, epochs: float, examples: int) -> int:
        return math.ceil(epochs * examples / min(self.batch_size, examples))


def share_steps(planned: Mapping[str, int], total: int | None) -> dict[str, int]:
    """Stretch or shrink the stages to `total` steps, keeping their proportions.

    Every stage gets a step if there are enough, the longest first.
    """
    stages = sorted((name for name in planned if planned[name]), key=lambda n: -planned[n])
    if not stages:
        raise AlbumtaleError("There is nothing to train: every stage has 0 epochs.")
    if total is None:
        return dict(planned)
    steps = dict.fromkeys(planned, 0) | dict.fromkeys(stages[:total], 1)
    spare, whole = max(0, total - len(stages)), sum(planned.values())
    for name in stages[1:]:
        steps[name] += spare * planned[name] // whole
    steps[stages[0]] += total - sum(steps.values())
    return steps
