"""Either paper's model with all that it needs, to and from a checkpoint."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from engine.checkpoint import Manifest, read_manifest, read_weights, save_checkpoint
from engine.encoder import Encoder
from engine.errors import AlbumtaleError
from engine.habits import USUAL, Habits
from engine.recurrent.backbones import ConvNet, load_backbone
from engine.recurrent.bridge import Bridge
from engine.recurrent.storyteller import Shape, Storyteller
from engine.recurrent.vocabulary import Vocabulary
from engine.runtime import Runtime

# In place of a fingerprint, when the features came as files and their model was never seen.
FEATURE_FILES = "feature-files"


@dataclass
class Trained:
    kind: str
    backbone: str
    base_model: str
    base_fingerprint: str
    model: Storyteller
    words: Vocabulary
    topic_words: Vocabulary
    recipe: Mapping[str, Any]  # how it was trained
    bridge: Bridge | None = None  # when it was trained on captions
    tuned: Mapping[str, torch.Tensor] = field(default_factory=dict)  # a fine-tuned backbone
    habits: Habits = USUAL  # of its owner's voice

    def save(self, folder: Path) -> None:
        parts = {
            "model": _halved(self.model.state_dict()),
            "backbone": _halved(self.tuned),
            "bridge": self.bridge.weights if self.bridge else {},
        }
        settings = {
            "backbone": self.backbone,
            "shape": asdict(self.model.shape),
            "recipe": self.recipe,
            "topic_words": " ".join(self.topic_words.words),
            "words": " ".join(self.words.words),
            "habits": asdict(self.habits),
        }
        save_checkpoint(
            folder,
            Manifest(self.kind, self.base_model, self.base_fingerprint, settings),
            {f"{part}.{name}": w for part, weights in parts.items() for name, w in weights.items()},
        )

    @classmethod
    def load(cls, folder: Path, build: Callable[[Shape], Storyteller]) -> "Trained":
        manifest, weights = read_manifest(folder), read_weights(folder)

        def part(prefix: str) -> dict[str, torch.Tensor]:
            return {n.removeprefix(prefix): w for n, w in weights.items() if n.startswith(prefix)}

        try:
            settings = manifest.settings
            model = build(Shape(**settings["shape"]))
            model.load_state_dict(part("model."))
            return cls(
                manifest.kind,
                settings["backbone"],
                manifest.base_model,
                manifest.base_fingerprint,
                model.eval(),
                Vocabulary(settings["words"].split()),
                Vocabulary(settings["topic_words"].split()),
                settings["recipe"],
                Bridge(part("bridge.")) if part("bridge.") else None,
                part("backbone."),
                Habits.of(settings),
            )
        except (KeyError, TypeError, ValueError, RuntimeError, AttributeError) as error:
            raise AlbumtaleError(
                f"{folder} is damaged: its weights do not fit its settings."
            ) from error

    def load_backbone(self, runtime: Runtime) -> ConvNet | Encoder:
        """The model that makes this one's features, as it was in training."""
        backbone = load_backbone(self.backbone, runtime)
        if self.base_fingerprint != FEATURE_FILES:
            trained_on = Manifest(self.kind, self.base_model, self.base_fingerprint)
            trained_on.require_base(backbone.fingerprint)
        if isinstance(backbone, ConvNet) and self.tuned:
            backbone.load_state_dict(self.tuned)
            backbone.refresh_fingerprint()
        return backbone

    def from_photos(self, features: torch.Tensor) -> torch.Tensor:
        """The backbone's features [photos, width], as the model learned to read them."""
        self.require_width(features.shape[1])
        return self.bridge.from_photos(features) if self.bridge else features

    def require_width(self, width: int) -> None:
        if width != self.model.shape.features:
            raise AlbumtaleError(
                f"These features have {width} numbers each, but the writer was trained on "
                f"{self.model.shape.features} ({self.backbone})."
            )


def _halved(weights: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {name: w.half() if w.is_floating_point() else w for name, w in weights.items()}
