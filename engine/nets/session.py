"""Many texts continued at once over one key-value cache.

All tokens lie in one flat buffer, and a text is the list of the slots that it can see. So texts
share their common beginning, and texts of any lengths run in one batch with no padding.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from engine.nets.adapter import Adapter
from engine.nets.attention import attention
from engine.nets.decoder import Decoder

Piece = Sequence[int] | torch.Tensor  # token ids, or embeddings [tokens, width]


@dataclass(frozen=True)
class Thread:
    """A text so far. Extending one leaves it as it was, so it can branch."""

    slots: tuple[int, ...] = ()


class Session:
    def __init__(self, decoder: Decoder, adapter: Adapter | None = None) -> None:
        self._decoder, self._adapter = decoder, adapter
        shape = decoder.depth, 2, 1, decoder.kv_heads, 512, decoder.head_size
        self._cache = torch.empty(shape, device=decoder.device, dtype=decoder.dtype)
        self._used = 0

    @torch.inference_mode()
    def extend(
        self, threads: Sequence[Thread], pieces: Sequence[Piece]
    ) -> tuple[list[Thread], torch.Tensor]:
        """Append a piece to each thread. Also gives the next logits [threads, vocabulary]."""
        decoder, start = self._decoder, self._used
        end = self._reserve(sum(map(len, pieces)))
        blocked = np.full((end - start, end), -np.inf, np.float32)
        longer, lasts = [], []
        positions: list[int] = []
        for thread, piece in zip(threads, pieces, strict=True):
            row, count = len(positions), len(piece)
            rows = blocked[row : row + count]
            rows[:, list(thread.slots)] = 0
            rows[:, start + row : start + row + count][np.tril_indices(count)] = 0
            longer.append(Thread((*thread.slots, *range(start + row, start + row + count))))
            positions += range(len(thread.slots), len(thread.slots) + count)
            lasts.append(row + count - 1)
        mask = torch.from_numpy(blocked).to(self._cache)

        def attend(layer: int, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
            keys, values = self._cache[layer, :, :, :, :end]
            keys[:, :, start:], values[:, :, start:] = k, v
            return attention(q, keys, values, mask)

        x = torch.cat([p if torch.is_tensor(p) else decoder.embed(torch.tensor(p)) for p in pieces])
        places = torch.tensor(positions, device=decoder.device)
        states = decoder.run(x[None], places, attend, self._adapter)
        return longer, decoder.logits(states[0, lasts]).float()

    @torch.inference_mode()
    def keep_only(self, threads: Sequence[Thread]) -> list[Thread]:
        """Free the slots of every other thread, all of which become invalid."""
        kept = sorted({slot for thread in threads for slot in thread.slots})
        same = sum(slot == place for place, slot in enumerate(kept))
        self._used = len(kept)
        self._cache[..., same : self._used, :] = self._cache[..., kept[same:], :]
        moved = {slot: place for place, slot in enumerate(kept)}
        return [Thread(tuple(moved[slot] for slot in thread.slots)) for thread in threads]

    def _reserve(self, count: int) -> int:
        used, self._used = self._used, self._used + count
        if self._used > self._cache.shape[-2]:
            old = self._cache
            self._cache = old.new_empty(*old.shape[:-2], 2 * self._used, old.shape[-1])
            self._cache[..., :used, :] = old[..., :used, :]
        return self._used
