"""Where a stage of training stands, as one safetensors file that is replaced whole."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from engine.errors import AlbumtaleError
from engine.files import replacing

Weights = dict[str, torch.Tensor]


@dataclass
class State:
    identity: dict[str, Any]  # the settings and data, which a resumed run must share
    earlier: list[list[Any]]  # the name and length of each stage before this one
    step: int = 0
    best_score: float | None = None
    weights: Weights = field(default_factory=dict)
    best: Weights = field(default_factory=dict)
    moments: Weights = field(default_factory=dict)  # Adam's, as "parameter index.name"


_TENSORS = ("weights", "best", "moments")


def save_state(path: Path, state: State) -> None:
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous()
        for group in _TENSORS
        for name, tensor in getattr(state, group).items()
    }
    facts = {name: value for name, value in vars(state).items() if name not in _TENSORS}
    path.parent.mkdir(parents=True, exist_ok=True)
    for leftover in path.parent.glob(".*.part*"):  # of a run that was killed while saving
        leftover.unlink()
    with replacing(path) as temporary:
        try:
            save_file(tensors, temporary, metadata={"state": json.dumps(facts)})
        except SafetensorError as error:  # its name for a full disk
            raise AlbumtaleError(f"Could not write {path}: {error}") from error


def load_state(path: Path) -> State | None:
    if not path.exists():
        return None
    try:
        with safe_open(path, framework="pt") as stored:
            state = State(**json.loads(stored.metadata()["state"]))
            for key in stored.keys():  # noqa: SIM118  (not a dict)
                group, name = key.split("/", 1)
                # A copy, because Windows cannot replace a file that is still mapped.
                getattr(state, group)[name] = stored.get_tensor(key).clone()
    except (SafetensorError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise AlbumtaleError(
            f"{path} is damaged ({error}): delete it to train that stage again."
        ) from error
    return state


def trained_weights(model: torch.nn.Module) -> Weights:
    """What training changes: the parameters that need gradients, and running statistics."""
    frozen = {
        name
        for name, parameter in model.named_parameters(remove_duplicate=False)
        if not parameter.requires_grad
    }
    return {name: tensor for name, tensor in model.state_dict().items() if name not in frozen}


def read_moments(optimizer: torch.optim.Optimizer) -> Weights:
    return {
        f"{index}.{name}": tensor
        for index, moments in optimizer.state_dict()["state"].items()
        for name, tensor in moments.items()
    }


def restore_moments(optimizer: torch.optim.Optimizer, stored: Weights) -> None:
    moments: dict[int, Weights] = {}
    for key, tensor in stored.items():
        index, name = key.split(".")
        moments.setdefault(int(index), {})[name] = tensor
    optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
