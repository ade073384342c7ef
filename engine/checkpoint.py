"""A trained writer on disk: a folder with `writer.json` and `weights.safetensors`."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.errors import AlbumtaleError
from engine.files import replacing

if TYPE_CHECKING:
    import torch

FORMAT = 1
MANIFEST = "writer.json"
WEIGHTS = "weights.safetensors"


@dataclass(frozen=True)
class Manifest:
    """What a checkpoint is, and the pretrained model that its weights only make sense with."""

    kind: str
    base_model: str
    base_fingerprint: str
    settings: dict[str, Any] = field(default_factory=dict)

    def require_base(self, fingerprint: str) -> None:
        """Refuse a pretrained model other than the one that this was trained on."""
        if fingerprint != self.base_fingerprint:
            raise AlbumtaleError(
                f"This {self.kind} writer was trained on other weights of {self.base_model} "
                f"({self.base_fingerprint}, now {fingerprint}): update Albumtale or train it again."
            )


def save_checkpoint(
    folder: Path, manifest: Manifest, weights: Mapping[str, "torch.Tensor"]
) -> None:
    """Write the manifest last, so that a folder which has one is whole."""
    from safetensors.torch import save

    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / WEIGHTS) as path:
        # Written by Python, so that a full disk is an ordinary OSError.
        path.write_bytes(save({name: w.detach().cpu().contiguous() for name, w in weights.items()}))
    with replacing(folder / MANIFEST) as path:
        path.write_text(json.dumps({"format": FORMAT, **asdict(manifest)}, indent=1) + "\n")


def read_manifest(folder: Path) -> Manifest:
    try:
        stored = json.loads((folder / MANIFEST).read_bytes())
        if stored.pop("format") > FORMAT:
            raise AlbumtaleError(f"{folder} was trained by a newer Albumtale: update to use it.")
        return Manifest(**stored)
    except FileNotFoundError:
        raise AlbumtaleError(f"{folder} holds no trained writer: it has no {MANIFEST}.") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise AlbumtaleError(f"{folder / MANIFEST} is damaged: {error}") from error


def read_weights(folder: Path) -> dict[str, "torch.Tensor"]:
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    try:
        return load_file(folder / WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise AlbumtaleError(f"{folder / WEIGHTS} is missing or damaged: {error}") from error
