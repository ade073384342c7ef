"""Photos into events, events into trips, and an event into streams. Pure functions, no storage."""

from desktop.library.grouping.boundaries import LONGEST_PAUSE, REACH
from desktop.library.grouping.capture import Capture
from desktop.library.grouping.events import split_events
from desktop.library.grouping.geometry import Position, centre
from desktop.library.grouping.homes import Home, Outline, find_homes
from desktop.library.grouping.streams import choose_streams
from desktop.library.grouping.trips import gather_trips

__all__ = [
    "LONGEST_PAUSE",
    "REACH",
    "Capture",
    "Home",
    "Outline",
    "Position",
    "centre",
    "choose_streams",
    "find_homes",
    "gather_trips",
    "split_events",
]
