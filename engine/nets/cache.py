"""The keys and values of several lanes of text, and two ways to run the decoder over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch

from engine.nets.attention import attention
from engine.nets.decoder import Decoder
from engine.nets.graphs import Graphed

_FIRST_ROOM, _MORE_ROOM = 384, 128  # slots in a lane; five photos take about 350
_LEAST_PADDED = 16


@dataclass(frozen=True)
class Stretch:
    """A lane's new tokens, which take its last slots."""

    lane: int
    tokens: Sequence[int]
    sees: np.ndarray  # [tokens, slots]: 1 for itself and for those before it in its text


class Cache:
    """Attends lane by lane, which spends no arithmetic on padding."""

    def __init__(self, decoder: Decoder, lanes: int) -> None:
        self._decoder = decoder
        shape = decoder.depth, 2, lanes, decoder.kv_heads, _FIRST_ROOM, decoder.head_size
        # Zeros, as a slot that is masked out still enters a product.
        self._held = torch.zeros(shape, device=decoder.device, dtype=decoder.dtype)

    def move(self, lane: int, slots: Sequence[int], start: int) -> None:
        """Put those slots side by side, from `start` on."""
        held = self._held[:, :, lane]
        held[..., start : start + len(slots), :] = held[..., slots, :]

    def read(self, stretches: Sequence[Stretch]) -> torch.Tensor:
        """The states [tokens, width] after each token."""
        self._reserve(max(x.sees.shape[1] for x in stretches))
        masks = [torch.from_numpy(x.sees).to(self._held).log()[None] for x in stretches]
        lengths = [len(x.tokens) for x in stretches]

        def attend(layer: int, *qkv: torch.Tensor) -> torch.Tensor:
            mixed, parts = [], (part.split(lengths, 2) for part in qkv)
            for x, mask, q, k, v in zip(stretches, masks, *parts, strict=True):
                keys, values = self._held[layer, :, x.lane, None, :, : mask.shape[2]]
                keys[:, :, -len(x.tokens) :], values[:, :, -len(x.tokens) :] = k, v
                mixed.append(attention(q, keys, values, mask))
            return torch.cat(mixed, 2) if mixed[1:] else mixed[0]

        tokens = torch.tensor([[token for x in stretches for token in x.tokens]])
        positions = torch.from_numpy(_positions(stretches))
        return self._decoder.run(self._decoder.embed(tokens), positions, attend)[0]

    def _reserve(self, slots: int) -> bool:
        """Whether it had to grow."""
        if grows := slots > (room := self._held.shape[-2]):
            old, more = self._held, (slots // _MORE_ROOM + 1) * _MORE_ROOM
            self._held = old.new_zeros(*old.shape[:-2], more, old.shape[-1])
            self._held[..., :room, :] = old
        return grows


class PaddedCache(Cache):
    """Attends in all lanes at once, for a GPU, where operations cost most to start.

    Sizes are padded to powers of two, so that a few CUDA graphs serve every pass.
    """

    _pass: Callable[..., torch.Tensor] | None = None

    def read(self, stretches: Sequence[Stretch]) -> torch.Tensor:
        # Padding tokens write to the last slot, which no text has.
        if self._reserve(max(x.sees.shape[1] for x in stretches) + 1) or not self._pass:
            self._pass = partial(_padded_pass, self._decoder, self._held)
            if self._held.is_cuda:
                self._pass = Graphed(self._pass)
        _, _, lanes, _, room, _ = self._held.shape
        count = sum(lengths := [len(x.tokens) for x in stretches])
        # They read from a spare row too, so there must be one.
        width, depth = lanes if any(x.lane for x in stretches) else 1, _padded(max(lengths) + 1)
        sees = np.zeros((width, depth, room), np.uint8)
        sees[..., 0] = 1  # every text sees its lane's first token, and so does padding
        places = np.tile(
            [0, depth - 1, room - 1, 0, 0], (_padded(count) if width > 1 else depth, 1)
        )
        lane, row, slot, position, token = places[:count].T
        for x in stretches:
            sees[x.lane, : len(x.tokens), : x.sees.shape[1]] = x.sees
        lane[:] = np.repeat([x.lane for x in stretches], lengths)
        row[:] = np.concatenate([np.arange(length) for length in lengths])
        slot[:] = row + np.repeat([x.sees.shape[1] - len(x.tokens) for x in stretches], lengths)
        position[:], token[:] = _positions(stretches), np.concatenate([x.tokens for x in stretches])
        inputs = (torch.from_numpy(x).to(self._held.device) for x in (places, sees))
        return self._pass(*inputs)[:count]


def _padded_pass(
    decoder: Decoder, held: torch.Tensor, places: torch.Tensor, sees: torch.Tensor
) -> torch.Tensor:
    lanes, rows, slots, positions, tokens = places.T.contiguous()
    mask, (width, depth, _) = sees.to(held).log(), sees.shape
    padded = held.new_zeros(width, decoder.heads, depth, decoder.head_size)

    def attend(layer: int, *qkv: torch.Tensor) -> torch.Tensor:
        keys, values = held[layer, :, :width]
        q, k, v = (part[0].transpose(0, 1) for part in qkv)  # [tokens, heads, d]
        padded[lanes, :, rows], keys[lanes, :, slots], values[lanes, :, slots] = q, k, v
        return attention(padded, keys, values, mask)[lanes, :, rows].transpose(0, 1)[None]

    return decoder.run(decoder.embed(tokens[None]), positions, attend)[0]


def _positions(stretches: Sequence[Stretch]) -> np.ndarray:
    return np.concatenate([x.sees.sum(1, dtype=np.int64) for x in stretches]) - 1


def _padded(size: int) -> int:
    return max(_LEAST_PADDED, 1 << (size - 1).bit_length())
