"""The pretrained models that turn a photo into features."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load_file

from engine import hub
from engine.encoder import Encoder
from engine.photo import load_photo
from engine.recurrent.extra import import_extra
from engine.runtime import PICTURE_SIZE, Runtime

SIGLIP = "siglip2"
CONVNETS = {
    "resnet152": "timm/resnet152.tv_in1k",
    "resnet50": "timm/resnet50.a1_in1k",
    "vgg16": "timm/vgg16.tv_in1k",
}


class ConvNet(torch.nn.Module):
    """An ImageNet classifier up to its last hidden layer: a ResNet's pooling, or VGG's fc7."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        super().__init__()
        timm = import_extra("timm")
        folder = runtime.fetch(name)
        try:
            config = json.loads((folder / "config.json").read_bytes())
            with torch.device("meta"):
                self.net = timm.create_model(config["architecture"])
            self.net.load_state_dict(load_file(folder / "model.safetensors"), assign=True)
        except (OSError, ValueError, KeyError, RuntimeError, SafetensorError):
            raise hub.damaged(folder) from None
        classifier = self.net.get_classifier()
        self._classifier = classifier.weight.detach(), classifier.bias.detach()
        self.net.reset_classifier(0)
        self.name, self.fingerprint = name, hub.fingerprint(folder)
        self._device = runtime.device.torch
        settings = timm.data.resolve_data_config(pretrained_cfg=config["pretrained_cfg"])
        self._prepare = timm.data.create_transform(**settings)
        self.to(self._device).requires_grad_(False).eval()

    def train(self, mode: bool = True) -> "ConvNet":
        """Fine-tuning leaves batch norm's statistics alone, and uses no dropout."""
        return super().train(False)

    def labels(self, features: np.ndarray, count: int) -> list[str]:
        """The likeliest ImageNet classes of the photo that has these features."""
        logits = F.linear(torch.tensor(features).float(), *self._classifier)
        return [_imagenet().index_to_description(i) for i in logits.topk(count).indices.tolist()]

    def refresh_fingerprint(self) -> None:
        """Call after fine-tuning, so that cached features of other weights are not reused."""
        samples = (w.flatten()[:256].half().cpu().numpy() for w in self.state_dict().values())
        self.fingerprint = hashlib.sha256(b"".join(samples)).hexdigest()[:16]

    def forward(self, images: Sequence[Image.Image]) -> torch.Tensor:
        pixels = torch.stack([self._prepare(image) for image in images])
        return self.net(pixels.to(self._device, memory_format=torch.channels_last))

    @torch.no_grad()
    def embed_photos(self, images: Sequence[Image.Image]) -> np.ndarray:
        return self(images).float().cpu().numpy()


@cache
def _imagenet() -> Any:
    return import_extra("timm.data").ImageNetInfo()


def load_backbone(name: str, runtime: Runtime) -> ConvNet | Encoder:
    return runtime.encoder if name == SIGLIP else ConvNet(CONVNETS[name], runtime)


def load_picture(path: Path) -> Image.Image:
    return load_photo(path, PICTURE_SIZE)
