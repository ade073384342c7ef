"""Many texts continued at once over one key-value cache.

The cache has a lane for each story. A lane's tokens lie in one flat buffer, and a text is the list
of the slots that it can see. So texts share their common beginning, and the linear layers run on
texts of any lengths with no padding.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch

from engine.nets.attention import attention
from engine.nets.decoder import Decoder


@dataclass(frozen=True)
class Thread:
    """A text so far. Extending one leaves it as it was, so it can branch."""

    slots: tuple[int, ...] = ()


@dataclass(frozen=True)
class Ask:
    """Append a piece to each thread."""

    threads: Sequence[Thread]
    pieces: Sequence[Sequence[int]]
    only: bool = False  # the lane's other threads are no longer needed
    each: bool = False  # answer after every token of a piece, not only its last. `Session` alone


@dataclass(frozen=True)
class Answer:
    threads: list[Thread]
    log_probabilities: np.ndarray  # of the next token: [threads, vocabulary]
    states: np.ndarray  # that those come from: [threads, width]


class Session:
    def __init__(self, decoder: Decoder, lanes: int = 1) -> None:
        self._decoder = decoder
        shape = decoder.depth, 2, lanes, decoder.kv_heads, 384, decoder.head_size
        # Zeros, as a slot that is masked out still enters a product.
        self._cache = torch.zeros(shape, device=decoder.device, dtype=decoder.dtype)
        self._used = [0] * lanes

    @torch.inference_mode()
    def extend(self, asks: Mapping[int, Ask]) -> dict[int, Answer]:
        """Answer each lane's question, in one pass over the weights."""
        decoder = self._decoder
        tokens: list[int] = []
        places: list[tuple[int, int, int, int]] = []  # lane, row in it, slot, position in the text
        longer: dict[int, list[Thread]] = {lane: [] for lane in asks}
        lasts, sights = [], []
        for lane, ask in asks.items():
            threads = self._keep_only(lane, ask.threads) if ask.only else ask.threads
            start = self._used[lane]
            for thread, piece in zip(threads, ask.pieces, strict=True):
                slots = list(thread.slots)
                for slot in range(self._used[lane], self._used[lane] + len(piece)):
                    places.append((lane, slot - start, slot, len(slots)))
                    slots.append(slot)
                    sights.append((lane, slot - start, slots[:]))
                    if ask.each or len(slots) == len(thread.slots) + len(piece):
                        longer[lane].append(Thread(tuple(slots)))
                        lasts.append(len(places) - 1)
                self._used[lane] += len(piece)
                tokens += piece
        width, end = max(asks) + 1, max(self._used[lane] for lane in asks)
        self._reserve(end)
        depth = max(row for _, row, _, _ in places) + 1
        blocked = np.full((width, depth, end), -np.inf, np.float32)
        blocked[..., 0] = 0  # every text sees its lane's first token, and so does padding
        for lane, row, slots in sights:
            blocked[lane, row, slots] = 0
        mask = torch.from_numpy(blocked).to(self._cache)
        lanes, rows, slots_of, positions = torch.tensor(places, device=decoder.device).T

        def attend(layer: int, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
            keys, values = self._cache[layer, :, :width, :, :end]
            if width == 1:
                keys[:, :, -depth:], values[:, :, -depth:] = k, v
                return attention(q, keys, values, mask)
            keys[lanes, :, slots_of], values[lanes, :, slots_of] = _by_token(k), _by_token(v)
            padded = q.new_zeros(width, decoder.heads, depth, decoder.head_size)
            padded[lanes, :, rows] = _by_token(q)
            return attention(padded, keys, values, mask)[lanes, :, rows].transpose(0, 1)[None]

        states = decoder.run(decoder.embed(torch.tensor([tokens])), positions, attend)[0, lasts]
        found = decoder.logits(states).float().log_softmax(-1), states.float()
        ends = list(accumulate(map(len, longer.values())))
        parts = (np.split(array.cpu().numpy(), ends[:-1]) for array in found)
        return dict(zip(longer, map(Answer, longer.values(), *parts), strict=True))

    def _keep_only(self, lane: int, threads: Sequence[Thread]) -> list[Thread]:
        kept = sorted({slot for thread in threads for slot in thread.slots})
        same = sum(slot == place for place, slot in enumerate(kept))
        self._used[lane] = len(kept)
        cache = self._cache[:, :, lane]
        cache[..., same : len(kept), :] = cache[..., kept[same:], :]
        moved = {slot: place for place, slot in enumerate(kept)}
        return [Thread(tuple(moved[slot] for slot in thread.slots)) for thread in threads]

    def _reserve(self, slots: int) -> None:
        if slots > (room := self._cache.shape[-2]):
            old = self._cache
            self._cache = old.new_zeros(*old.shape[:-2], slots + 128, old.shape[-1])
            self._cache[..., :room, :] = old


def _by_token(x: torch.Tensor) -> torch.Tensor:
    """[1, heads, tokens, d] -> [tokens, heads, d]"""
    return x[0].transpose(0, 1)
