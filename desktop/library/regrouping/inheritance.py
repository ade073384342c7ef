"""Handing old ids to new groups, so that what was open on screen is still there."""

from collections import Counter
from collections.abc import Iterable, Sequence


def inherit(groups: Sequence[Iterable[int | None]]) -> list[int | None]:
    """Given the old id of each member of each group, the id that each group takes, if any.

    An id goes to one group only, the largest overlaps first.
    """
    overlaps = Counter(
        (old, index) for index, group in enumerate(groups) for old in group if old is not None
    )
    heirs: list[int | None] = [None] * len(groups)
    taken = set()
    for old, index in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if heirs[index] is None and old not in taken:
            heirs[index] = old
            taken.add(old)
    return heirs
