"""A small training run for tests to kill, or to start twice: python -m ... OUT [STEP TO DIE AT]"""

import os
import signal
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file

from training import processes
from training.loop import Stage, Trainer


def run(out, die_at=None, dropout=0.0):
    def on_progress(label, done, total):
        if done == die_at:
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

    def losses(step):
        batch = inputs[step.examples]
        return {"loss": (model(batch)[:, 0] - batch.sum(1)).square().mean()}

    with processes.joined():
        torch.manual_seed(0)
        model = torch.nn.Sequential(torch.nn.Dropout(dropout), torch.nn.Linear(3, 1))
        inputs = torch.randn(20, 3)
        trainer = Trainer(model, out, {}, on_progress=on_progress, save_every=0)
        trainer.run(Stage("toy", losses, 20, 8, 12, 0.05))
        save_file(model.state_dict(), out / f"{processes.rank()}.safetensors")
    return model.state_dict()


if __name__ == "__main__":
    run(Path(sys.argv[1]), *([int(sys.argv[2]), 0.3] if sys.argv[2:] else []))
