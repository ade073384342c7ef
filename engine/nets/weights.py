"""A pretrained model's folder, read a tensor at a time."""

import json
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from engine import hub
from engine.device import Device, Kernels
from engine.nets.linear import Linear, make_linear

Norm = Callable[[torch.Tensor], torch.Tensor]


class Weights:
    def __init__(self, folder: Path, device: Device) -> None:
        self.folder = folder
        self.device = device
        self._files: dict[str, Path] = {}
        try:
            self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
            for path in folder.glob("*.safetensors"):
                self._files |= dict.fromkeys(safe_open(path, "pt").keys(), path)
        except (OSError, ValueError, SafetensorError):
            raise hub.damaged(folder) from None

    @cached_property
    def fingerprint(self) -> str:
        return hub.fingerprint(self.folder)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # a user's "<image>" is text, not a control token
        return tokenizer

    def with_kernels(self, kernels: Kernels) -> "Weights":
        """The same, for layers of another form if the device has a choice."""
        changed = copy(self)
        if self.device.kernels != "plain":
            changed.device = replace(self.device, kernels=kernels)
        return changed

    def mapped(self, name: str) -> torch.Tensor:
        """The tensor as stored. Its pages are read when touched, and freed with it."""
        return safe_open(self._files[name], "pt").get_tensor(name)

    def shape(self, name: str) -> tuple[int, ...]:
        return tuple(self.mapped(name).shape)

    def tensor(self, name: str) -> torch.Tensor:
        return self.mapped(name).to(self.device.torch, self.device.dtype)

    def count(self, prefix: str) -> int:
        """How many numbered layers there are under `prefix`."""
        below = (name.removeprefix(prefix) for name in self._files if name.startswith(prefix))
        return len({name.split(".")[1] for name in below})

    def linear(
        self,
        *names: str,
        trainable: bool = False,
        change: tuple[torch.Tensor, torch.Tensor] | None = None,
    ) -> Linear:
        """One layer that gives the named layers' outputs side by side.

        The product of the matrices in `change` is added to its weight.
        """
        weight = torch.cat([self.mapped(f"{name}.weight").flatten(1) for name in names])
        if change is not None:
            weight = weight.float().addmm_(*(factor.float() for factor in change))
        bias = None
        if f"{names[0]}.bias" in self._files:
            bias = torch.cat([self.mapped(f"{name}.bias") for name in names])
        return make_linear(weight, bias, self.device, trainable=trainable)

    def layer_norm(self, name: str, epsilon: float) -> Norm:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return lambda x: torch.layer_norm(x, weight.shape, weight, bias, epsilon)
