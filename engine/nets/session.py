"""Many texts continued at once over one key-value cache.

The cache has a lane for each story. A lane's tokens lie in one flat buffer, and a text is the list
of the slots that it can see. So texts share their common beginning, and the linear layers run on
texts of any lengths with no padding.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
import torch

from engine.nets.cache import Cache, PaddedCache, Stretch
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
    def __init__(self, decoder: Decoder, lanes: int = 1, cache: type[Cache] | None = None) -> None:
        self._decoder = decoder
        cache = cache or (Cache if decoder.device.type == "cpu" else PaddedCache)
        self._cache = cache(decoder, lanes)
        # For each slot of each lane, the slots that it sees, as the bits of a number.
        self._sees: list[list[int]] = [[] for _ in range(lanes)]

    @torch.inference_mode()
    def extend(self, asks: Mapping[int, Ask]) -> dict[int, Answer]:
        """Answer each lane's question, in one pass over the weights."""
        longer: dict[int, list[Thread]] = {lane: [] for lane in asks}
        stretches, lasts, count = [], [], 0
        for lane, ask in asks.items():
            threads = self._keep_only(lane, ask.threads) if ask.only else ask.threads
            sees = self._sees[lane]
            start = len(sees)
            for thread, piece in zip(threads, ask.pieces, strict=True):
                first, seen = len(sees), sees[thread.slots[-1]] if thread.slots else 0
                for n in range(1, len(piece) + 1):
                    sees.append(seen := seen | 1 << len(sees))
                    if ask.each or n == len(piece):
                        longer[lane].append(Thread(thread.slots + tuple(range(first, first + n))))
                        lasts.append(count + n - 1)
                count += len(piece)
            stretches.append(Stretch(lane, [*chain(*ask.pieces)], _bits(sees[start:], len(sees))))
        states = self._cache.read(stretches)[lasts]
        found = self._decoder.logits(states).log_softmax(-1, torch.float32), states.float()
        ends = list(accumulate(map(len, longer.values())))
        parts = (np.split(array.cpu().numpy(), ends[:-1]) for array in found)
        return dict(zip(longer, map(Answer, longer.values(), *parts), strict=True))

    def _keep_only(self, lane: int, threads: Sequence[Thread]) -> list[Thread]:
        kept = sorted({slot for thread in threads for slot in thread.slots})
        moved = {slot: place for place, slot in enumerate(kept)}
        if (same := sum(slot == place for slot, place in moved.items())) < len(kept):
            self._cache.move(lane, kept[same:], same)
        threads = [Thread(tuple(moved[slot] for slot in thread.slots)) for thread in threads]
        sees = self._sees[lane] = [0] * len(kept)
        for thread in threads:
            seen = 0
            for slot in thread.slots:
                sees[slot] = seen = seen | 1 << slot
        return threads


def _bits(numbers: Sequence[int], count: int) -> np.ndarray:
    """[numbers, count], the lowest first."""
    packed = b"".join(number.to_bytes(count // 8 + 1, "little") for number in numbers)
    rows = np.frombuffer(packed, np.uint8).reshape(len(numbers), -1)
    return np.unpackbits(rows, 1, count, "little")
