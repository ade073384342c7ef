"""Which device the models run on and why, as plain data for programs that have no torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DeviceReport:
    kind: str  # "cuda", "mps" or "cpu"
    name: str
    precision: str
    reason: str
    warning: str | None = None  # set when an NVIDIA card is present but torch cannot use it
