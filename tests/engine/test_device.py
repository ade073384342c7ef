import pytest
import torch

from engine import device


@pytest.fixture
def machine(monkeypatch):
    def build(cuda=False, mps=False, driver=False, bf16=False):
        monkeypatch.setattr(device, "_cuda_works", lambda: cuda)
        monkeypatch.setattr(device, "_has_nvidia_driver", lambda: driver)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "card")
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: bf16)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        monkeypatch.setattr(torch.backends.mps, "is_macos_or_newer", lambda *_: bf16)
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": bf16})
        return device.choose_device()

    return build


def test_cuda_then_mps_then_the_processor(machine):
    assert machine(cuda=True, mps=True, bf16=True).report.kind == "cuda"
    assert machine(mps=True).report.kind == "mps"
    assert machine().report.kind == "cpu"


def test_bfloat16_needs_the_hardware(machine):
    assert machine(cuda=True, bf16=True).dtype == torch.bfloat16
    assert machine(cuda=True).dtype == machine().dtype == torch.float32


def test_an_unused_card_is_reported(machine, monkeypatch):
    monkeypatch.setattr(torch.version, "cuda", None)
    assert "this build of torch has no CUDA" in machine(driver=True).report.warning
    assert machine().report.warning is None
