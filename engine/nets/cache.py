"""The keys and values of several lanes of text, and two ways to run the decoder over them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F

from engine.nets.attention import attention
from engine.nets.decoder import Attend, Decoder

_FIRST_ROOM, _MORE_ROOM = 384, 128  # slots in a lane; five photos take about 350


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
        if (slots := max(x.sees.shape[1] for x in stretches)) > (room := self._held.shape[-2]):
            self._held = F.pad(self._held, (0, 0, 0, slots + _MORE_ROOM - room))
        ids = torch.tensor([[token for x in stretches for token in x.tokens]])
        positions = np.concatenate([x.sees.sum(1, dtype=np.int64) for x in stretches]) - 1
        places = torch.from_numpy(positions).to(self._held.device)
        return self._decoder.run(self._decoder.embed(ids), places, self._attend(stretches))[0]

    def _attend(self, stretches: Sequence[Stretch]) -> Attend:
        masks = [torch.from_numpy(x.sees).to(self._held).log()[None] for x in stretches]
        lengths = [len(x.tokens) for x in stretches]

        def attend(layer: int, *qkv: torch.Tensor) -> torch.Tensor:
            mixed, parts = [], (part.split(lengths, 2) for part in qkv)
            for x, mask, q, k, v in zip(stretches, masks, *parts, strict=True):
                keys, values = self._held[layer, :, x.lane, None, :, : mask.shape[2]]
                keys[:, :, -len(x.tokens) :], values[:, :, -len(x.tokens) :] = k, v
                mixed.append(attention(q, keys, values, mask))
            return torch.cat(mixed, 2) if mixed[1:] else mixed[0]

        return attend


class PaddedCache(Cache):
    """Attends in all lanes at once, for a GPU, where operations cost most to start."""

    def _attend(self, stretches: Sequence[Stretch]) -> Attend:
        if len(stretches) == 1:
            return super()._attend(stretches)
        width = max(x.lane for x in stretches) + 1
        depth, end = map(max, zip(*(x.sees.shape for x in stretches), strict=True))
        sees, places = np.zeros((width, depth, end), np.uint8), []
        sees[..., 0] = 1  # every text sees its lane's first token, and so does padding
        for x in stretches:
            count, used = x.sees.shape
            sees[x.lane, :count, :used] = x.sees
            places += [(x.lane, row, used - count + row) for row in range(count)]
        mask = torch.from_numpy(sees).to(self._held.device).to(self._held).log()
        lanes, rows, slots = torch.tensor(places, device=self._held.device).T
        padded = self._held.new_zeros(width, self._decoder.heads, depth, self._decoder.head_size)

        def attend(layer: int, *qkv: torch.Tensor) -> torch.Tensor:
            keys, values = self._held[layer, :, :width, :, :end]
            q, k, v = (part[0].transpose(0, 1) for part in qkv)  # [tokens, heads, d]
            padded[lanes, :, rows], keys[lanes, :, slots], values[lanes, :, slots] = q, k, v
            return attention(padded, keys, values, mask)[lanes, :, rows].transpose(0, 1)[None]

        return attend
