"""Made-up photo histories with known events, for testing and measuring grouping.

The embeddings are random vectors whose similarities are about those of real photos: 0.62 between
outings, 0.7 to 0.8 within one, 0.97 within a burst.
"""

from collections import Counter
from dataclasses import dataclass
from math import comb

import numpy as np
from hypothesis import strategies as st

from desktop.library.grouping import Capture, Outline, centre
from desktop.library.grouping.capture import DAY, HOUR, MINUTE

WIDTH = 64
NEW_YEAR = 19_723 * DAY  # Monday, 1 January 2024
LYON, PARIS, LISBON, ANNECY = (45.76, 4.84), (48.86, 2.35), (38.72, -9.14), (45.90, 6.13)


@dataclass(frozen=True)
class Habits:
    """Medians: each event strays from them."""

    minutes: float
    photos: int
    minutes_between: float
    burst: int = 1


TRAVELLERS = {
    "quick stops": Habits(30, 6, 60),
    "sightseers": Habits(60, 7, 150),
    "half-day walks": Habits(180, 8, 200),
    "one hike a day": Habits(360, 12, 900),
    "many photos, short stops": Habits(60, 30, 90, burst=3),
    "many photos, long stays": Habits(240, 60, 180, burst=3),
}


class Camera:
    """Collects captures, and in `truth` the name of each one's event, by id."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.captures = []
        self.truth = {}

    def shoot(self, name, times, position=None, burst=1, **facts):
        """One event's photos, in a scene of its own that drifts as time passes."""
        scene = self._direction() * np.sqrt(self.random.uniform(0.03, 0.14))
        drift, taken = self._direction(), []
        for time, pause in zip(times, np.diff(times, prepend=times[0]), strict=True):
            kept = np.exp(-pause / (30 * MINUTE))
            drift = kept * drift + np.sqrt(1 - kept**2) * self._direction()
            subject = scene + 0.32 * drift + 0.41 * self._direction()
            spot = position and tuple((position + self.random.normal(0, 0.002, 2)).tolist())
            for frame in range(self.random.geometric(1 / burst)):
                look = np.append(subject + 0.17 * self._direction(), 0.79).astype(np.float32)
                look /= np.linalg.norm(look)
                taken.append(Capture(len(self.truth), float(time + frame), spot, look, **facts))
                self.truth[taken[-1].id] = name
        self.captures += taken
        return taken

    def moments(self, start, seconds, count):
        """Times in clumps, as people take photos."""
        steps = np.append(0, self.random.lognormal(0, 1.3, count - 1)).cumsum()
        return start + seconds * steps / max(steps[-1], 1e-9)

    def _direction(self):
        vector = self.random.normal(size=WIDTH)
        return vector / np.linalg.norm(vector)


def trip(habits, seed=0, days=14):
    """A journey with no positions."""
    camera = Camera(seed)
    stray = camera.random.lognormal
    for midnight in NEW_YEAR + DAY * np.arange(days):
        time = midnight + camera.random.uniform(9, 11) * HOUR
        while time < midnight + 19 * HOUR:
            seconds = min(habits.minutes * MINUTE * stray(0, 0.7), 9 * HOUR)
            times = camera.moments(time, seconds, max(1, round(habits.photos * stray(0, 0.6))))
            camera.shoot(time, times, burst=habits.burst)
            time = times[-1] + habits.minutes_between * MINUTE * stray(0, 0.6)
    return camera


def home_life(seed=0, days=364):
    """A phone in Lyon. An event's name is its kind and day, such as ("party", 13)."""
    camera = Camera(seed)
    random = camera.random
    home, work = LYON, (45.81, 4.89)

    def occasion(kind, day, hour, hours, photos, position):
        times = camera.moments(NEW_YEAR + day * DAY + hour * HOUR, hours * HOUR, photos)
        camera.shoot((kind, day, hour), times, position, burst=1.3)

    for day in range(days):
        if 200 <= day % 364 < 209 or day % 364 in (110, 111):
            for hour in 10, 17:
                occasion("trip", day, hour, 2, 12, LISBON if day % 364 > 111 else PARIS)
        elif day % 21 == 6:
            occasion("outing", day, 11, 4, 15, ANNECY)
        elif day % 42 == 12:
            occasion("party", day, 21, 4.5, 20, home)
        else:
            for hour in random.uniform(7.5, 22, random.poisson(2)):
                at_work = day % 7 < 5 and 9 < hour < 17
                tries = random.choice([1, 1, 1, 1, 2, 2, 3, 4])
                occasion("everyday", day, hour, 0.02, tries, work if at_work else home)
    return camera


@st.composite
def any_captures(draw):
    """Every mixture of known and missing facts, around the epoch."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    pauses = draw(st.lists(st.sampled_from([0, 1, 30, 200, 900, 4000, 15000, DAY]), max_size=60))
    looks = [None, *np.eye(3, dtype=np.float16), np.full(3, 3**-0.5)]

    def one_of(*choices):
        return choices[random.integers(len(choices))]

    return [
        Capture(
            index,
            one_of(None, *[time] * 9),
            one_of(None, LYON, LYON, PARIS, (90.0, 180.0)),
            one_of(*looks),
            folder=one_of("a", b"b"),
            day_only=one_of(True, *[False] * 9),
            sharpness=one_of(None, 0.0, 0.5),
            clutter=one_of(True, *[False] * 5),
        )
        for index, time in enumerate((np.cumsum(pauses) - DAY).tolist())
    ]


def outlines(events):
    return [
        Outline(index, event[0].time, event[-1].time, centre(c.position for c in event))
        for index, event in enumerate(events)
    ]


def pairwise_f1(events, truth):
    """`events` are lists of ids, and `truth` names each id's true event."""

    def pairs(labels):
        return sum(comb(count, 2) for count in Counter(labels).values())

    found = {photo: index for index, event in enumerate(events) for photo in event}
    both = pairs((index, truth[photo]) for photo, index in found.items())
    return 2 * both / (pairs(found.values()) + pairs(truth[photo] for photo in found))


def ids(groups):
    return [[capture.id for capture in group] for group in groups]
