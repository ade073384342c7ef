"""Rebuilds the classifier of hints' moods: `python -m training.narrator.moods`."""

from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from safetensors.numpy import save_file

from engine.narrator.mood import LABELS, WEIGHTS, signs
from engine.runtime import Runtime

HINTS = Path(__file__).with_name("moods.txt")


def read_hints(path: Path) -> dict[str, int]:
    """A line is a label's place in `LABELS`, a space and a text."""
    return {line[2:]: int(line[0]) for line in path.read_text("utf-8").splitlines()}


def fit(rows: torch.Tensor, labels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Logistic regression, with a unit normal prior on the weights. Also gives the bias."""
    weights, bias = torch.zeros(rows.shape[1], len(LABELS)), torch.zeros(len(LABELS))
    optimizer = torch.optim.LBFGS(
        [weights.requires_grad_(), bias.requires_grad_()],
        max_iter=300,
        line_search_fn="strong_wolfe",
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = F.cross_entropy(rows @ weights + bias, labels, reduction="sum")
        (total := total + weights.square().sum() / 2).backward()
        return total

    optimizer.step(loss)
    return weights.detach(), bias.detach()


def main() -> None:
    encoder, hints = Runtime().encoder, read_hints(HINTS)
    vectors = encoder.embed_texts(list(hints))
    centre = vectors.mean(0)
    rows = torch.from_numpy(np.stack(list(map(signs, hints, vectors - centre))))
    weights, bias = fit(rows, torch.tensor(list(hints.values())))
    tensors = {"centre": centre, "weights": weights.half().numpy(), "bias": bias.numpy()}
    save_file(tensors, WEIGHTS, {"encoder": encoder.fingerprint})


if __name__ == "__main__":
    main()
