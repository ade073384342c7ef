"""Choosing where the models run, and at what precision."""

import platform
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch
from torch import device as TorchDevice
from torch import dtype as DType

from engine.device_report import DeviceReport

Kernels = Literal["plain", "packed", "int8"]


@dataclass(frozen=True)
class Device:
    torch: TorchDevice
    dtype: DType
    report: DeviceReport
    kernels: Kernels = "plain"  # for frozen layers: see `engine.nets.linear`


def choose_device() -> Device:
    """CUDA, then MPS, then the CPU. bfloat16 only where the hardware has it."""
    warning = None
    kernels: Kernels = "plain"
    if _cuda_works():
        kind, name, reason = "cuda", torch.cuda.get_device_name(), "An NVIDIA GPU is available."
        half = torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():
        kind, name, reason = "mps", "Apple GPU", "An Apple GPU is available."
        half = torch.backends.mps.is_macos_or_newer(14, 0)
    else:
        abilities = torch.cpu.get_capabilities()
        kind, name = "cpu", str(abilities.get("cpu_name") or platform.machine())
        reason, warning = "No usable GPU was found.", _unused_card_warning()
        # oneDNN has the last word, since its instruction set can be restricted.
        half = bool(abilities.get("avx512_bf16")) and torch.ops.mkldnn._is_mkldnn_bf16_supported()
        if abilities.get("avx2") and torch.backends.mkldnn.is_available():
            kernels = "packed" if half else "int8"
    dtype = torch.bfloat16 if half else torch.float32
    precision = "int8" if kernels == "int8" else str(dtype).removeprefix("torch.")
    report = DeviceReport(kind, name, precision, reason, warning)
    return Device(torch.device(kind), dtype, report, kernels)


def _cuda_works() -> bool:
    """A card that is older than this build of torch counts as available, yet runs nothing."""
    try:
        return torch.cuda.is_available() and bool(torch.ones(1, device="cuda").sum())
    except RuntimeError:
        return False


def _has_nvidia_driver() -> bool:
    return bool(shutil.which("nvidia-smi")) or Path("/proc/driver/nvidia/version").exists()


def _unused_card_warning() -> str | None:
    if not _has_nvidia_driver():
        return None
    if torch.version.cuda is None:
        cause = "this build of torch has no CUDA: install a CUDA build, as pytorch.org describes"
    else:
        cause = (
            f"torch cannot use it: check that the card and driver support CUDA {torch.version.cuda}"
        )
    return f"An NVIDIA card is present, but {cause}. Using the processor, which is slower."
