"""Applying the grouping to the library, where photos changed, and keeping ids as it goes.

The work to do is marked in the database (`photos.dirty`, `events.stale`) by the transaction that
caused it, so any process can finish what an interrupted one began.
"""

from collections.abc import Callable, Sequence

from desktop.library.regrouping.events import regroup_next_window
from desktop.library.regrouping.streams import choose_again
from desktop.library.regrouping.trips import read_homes, regroup_trips
from desktop.library.store import Store


def regroup(store: Store, between_batches: Callable[[], None] = lambda: None) -> None:
    """Bring events, trips and streams up to date, the newest first."""
    if store.value("SELECT 1 FROM photos WHERE dirty LIMIT 1"):
        store.in_batches(lambda: regroup_next_window(store), between_batches)
    stale = "SELECT id FROM events WHERE stale ORDER BY start DESC LIMIT 1"
    if store.value(stale) is None:
        return
    with store.writing():
        homes = regroup_trips(store)

    def step() -> bool:
        if (event_id := store.value(stale)) is not None:
            choose_again(store, event_id, homes)
        return event_id is not None

    store.in_batches(step, between_batches)


def restream(store: Store, event_ids: Sequence[int]) -> None:
    """Choose these events' streams now, leaving a scan's backlog to the scan."""
    if event_ids:
        homes = read_homes(store)
        for event_id in event_ids:
            choose_again(store, event_id, homes)
