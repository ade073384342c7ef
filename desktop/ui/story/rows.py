"""Which photos of a story share a row."""

import math
from collections.abc import Sequence
from functools import cache

_ROW_SHAPE = 2.8  # a row looks best this many times as wide as it is tall
_MOST = 4


def rows_of(aspects: Sequence[float]) -> list[int]:
    """How many photos of these shapes each row takes. Among equals, the large ones come first."""

    @cache
    def best(start: int) -> tuple[float, list[int]]:
        options = []
        for count in range(1, min(_MOST, len(aspects) - start) + 1):
            misfit = math.log(sum(aspects[start : start + count]) / _ROW_SHAPE) ** 2
            rest, rows = best(start + count)
            options.append((round(misfit + rest, 4), [count, *rows]))
        return min(options, default=(0.0, []))

    return best(0)[1]
