"""CUDA graphs: a pass of hundreds of small operations, started as one."""

from collections.abc import Callable

import torch


class Graphed:
    """A function of tensors, recorded once for each set of shapes and then replayed.

    It must not wait for the GPU, and every other tensor that it uses must stay where it is.
    A result holds only until the next call.
    """

    def __init__(self, function: Callable[..., torch.Tensor]) -> None:
        self._function, self._pool = function, torch.cuda.graph_pool_handle()
        self._recorded: dict[
            tuple[torch.Size, ...],
            tuple[torch.cuda.CUDAGraph, tuple[torch.Tensor, ...], torch.Tensor],
        ] = {}

    def __call__(self, *inputs: torch.Tensor) -> torch.Tensor:
        shapes = tuple(x.shape for x in inputs)
        if shapes not in self._recorded:
            result = self._function(*inputs)  # the libraries set themselves up in a plain run
            graph, places = torch.cuda.CUDAGraph(), tuple(x.clone() for x in inputs)
            with torch.cuda.graph(graph, self._pool, capture_error_mode="thread_local"):
                self._recorded[shapes] = graph, places, self._function(*places)
            return result
        graph, places, result = self._recorded[shapes]
        for place, x in zip(places, inputs, strict=True):
            place.copy_(x)
        graph.replay()
        return result
