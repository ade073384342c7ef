import subprocess
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file

from tests.training import toy_run
from training.state import load_state

ROOT = Path(__file__).parents[2]


def test_a_killed_run_resumes_to_the_same_weights(tmp_path):
    killed = subprocess.run([sys.executable, "-m", toy_run.__name__, tmp_path / "a", "5"], cwd=ROOT)
    assert killed.returncode != 0
    assert load_state(tmp_path / "a" / "state" / "toy.safetensors").step == 5
    resumed, whole = (toy_run.run(tmp_path / name, dropout=0.3) for name in "ab")
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def test_two_processes_end_where_one_does(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    here = ["--local-addr=127.0.0.1", "-m", toy_run.__name__]
    subprocess.run([*torchrun, *here, tmp_path / "two"], cwd=ROOT, check=True, timeout=300)
    first, second = (load_file(tmp_path / "two" / f"{rank}.safetensors") for rank in range(2))
    torch.testing.assert_close(first, second, rtol=0, atol=0)
    torch.testing.assert_close(first, dict(toy_run.run(tmp_path / "one")))
