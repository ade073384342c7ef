"""Training on several GPUs: one process each, started by `torchrun` or `accelerate launch`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import torch
from torch import distributed

# The others wait while the first process extracts features, which takes hours for all of VIST.
_PATIENCE = timedelta(days=2)


@contextmanager
def joined() -> Iterator[None]:
    """Join the launcher's other processes, if any. Enter before a model is put on a GPU."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield
        return
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    nccl = torch.cuda.is_available() and distributed.is_nccl_available()
    distributed.init_process_group("nccl" if nccl else "gloo", timeout=_PATIENCE)
    try:
        yield
    finally:
        distributed.destroy_process_group()


def count() -> int:
    return distributed.get_world_size() if _is_joined() else 1


def rank() -> int:
    return distributed.get_rank() if _is_joined() else 0


def is_first() -> bool:
    """Whether this is the one process that writes files and reports."""
    return rank() == 0


@contextmanager
def first_goes_first() -> Iterator[None]:
    """Run a block that fills a cache in the first process, and only then in the others."""
    if not is_first():
        distributed.barrier()
    yield
    if is_first() and count() > 1:
        distributed.barrier()


def average(tensors: Sequence[torch.Tensor]) -> None:
    """Replace each tensor by its mean over the processes, in one exchange."""
    if count() == 1 or not tensors:
        return
    flat = torch.cat([tensor.detach().flatten().float() for tensor in tensors])
    distributed.all_reduce(flat)
    flat /= count()
    for tensor, part in zip(tensors, flat.split([t.numel() for t in tensors]), strict=True):
        tensor.detach().copy_(part.view_as(tensor))


def _is_joined() -> bool:
    return distributed.is_available() and distributed.is_initialized()
