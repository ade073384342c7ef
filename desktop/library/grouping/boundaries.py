"""Which pauses end an event.

The odds that a pause ends one grow with its length, and are even at the photographer's *patience*:
under an hour for someone who hops from sight to sight, several for someone who walks all day. Scene
and place move those odds. The scenes also reveal the patience, with no labels: it is the pause
after which, in the days around, the scene tends to have changed. How far the scene drifts within
one event is learned from the same days.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product

import numpy as np

from desktop.library.grouping import scenes
from desktop.library.grouping.capture import DAY, HOUR, MINUTE, Capture, split_at_pauses
from desktop.library.grouping.geometry import km_between, to_points

SHORTEST_PAUSE = 15 * MINUTE  # up to this, photos are one sitting
LONGEST_PAUSE = 6 * HOUR  # beyond this, a night's sleep, they are never one event
REACH = 7 * DAY  # how far on either side the patience is learned from

PATIENCES = HOUR * 2 ** (np.arange(-6, 9) / 4)  # from 21 minutes to 4 hours
LEAST_PATIENCE = HOUR  # less is learned, but not acted on: it would cut an outing at every rest
USUAL_PATIENCE, PATIENCE_SPREAD = 90 * MINUTE, 0.7  # the spread is of the logarithm
USUAL_DRIFT, DRIFT_SPREAD = 0.35, 0.7
STEEPNESS = 3.0  # twice the pause, eight times the odds
FRAGMENT_COST = 2.0  # log odds against an event of one moment; half that for two, and so on
# Log odds for a new event, by the distance across the pause: a walk, a ride, another town.
MOVE_KM, MOVE_ODDS = (2.0, 8.0, 50.0), (-2.0, 0.0, 3.0)
UNSEEN_ODDS = -2.0  # with neither pictures nor positions to go by, it may well be the same scene
MOST_SITTINGS = 8  # weighed together; each one more doubles the work


@dataclass(frozen=True, slots=True)
class _Stretch:
    """A few sittings in a row, and what speaks for each way of cutting them."""

    sittings: list[list[Capture]]
    moments: np.ndarray  # [sitting]
    scores: np.ndarray  # [cutting, drift, patience], log probabilities but for a constant
    evidence: np.ndarray  # [drift, patience], how well each explains the scenes


def cut_into_events(captures: Sequence[Capture], context: Sequence[Capture]) -> list[list[Capture]]:
    """Cut photos that are in time order. `context`, in order too, only helps learn the patience."""
    runs = [(run, list(_stretches(run))) for run in split_at_pauses(captures, LONGEST_PAUSE)]
    weighed = [stretch for _, stretches in runs for stretch in stretches]
    weighed += [s for run in split_at_pauses(context, LONGEST_PAUSE) for s in _stretches(run)]
    weighed.sort(key=_start)
    starts = np.array([_start(stretch) for stretch in weighed])
    evidence = np.array([stretch.evidence for stretch in weighed])
    usual = _usual_habits()

    events = []
    for run, stretches in runs:
        events.append(list(stretches[0].sittings[0]) if stretches else run)
        for stretch in stretches:
            first, last = starts.searchsorted([_start(stretch) - REACH, _start(stretch) + REACH])
            belief = usual + evidence[first:last].sum(axis=0) - stretch.evidence
            for cut, sitting in zip(_best_cuts(stretch, belief), stretch.sittings[1:], strict=True):
                if cut:
                    events.append([])
                events[-1] += sitting
    return events


def _usual_habits() -> np.ndarray:
    """Log probabilities [drift, patience], for someone of whom nothing is known yet."""
    drift = np.log(scenes.DRIFT_VARIANCES / USUAL_DRIFT) / DRIFT_SPREAD
    patience = np.log(PATIENCES / USUAL_PATIENCE) / PATIENCE_SPREAD
    return -np.add.outer(drift**2, patience**2) / 2


def _start(stretch: _Stretch) -> float:
    return stretch.sittings[0][0].seconds


def _stretches(run: list[Capture]) -> Iterator[_Stretch]:
    """Each stretch begins with the sitting that ended the last, so a pause is in exactly one."""
    sittings = split_at_pauses(run, SHORTEST_PAUSE)
    if len(sittings) == 1:
        return
    looks = [scenes.describe(sitting) for sitting in sittings]
    noise = scenes.noise_of(looks)
    moves = _moves(sittings)
    for first in range(0, len(sittings) - 1, MOST_SITTINGS - 1):
        end = first + MOST_SITTINGS
        yield _weigh(sittings[first:end], looks[first:end], moves[first : end - 1], noise)


def _moves(sittings: list[list[Capture]]) -> np.ndarray:
    """The km across each pause, from one sitting's last position to the next's first, or NaN."""
    fixes = [[c.position for c in sitting if c.position] for sitting in sittings]
    left = to_points(known[-1] if known else None for known in fixes[:-1])
    return km_between(left, to_points(known[0] if known else None for known in fixes[1:]))


def _weigh(
    sittings: list[list[Capture]], looks: list[scenes.Scene], moves: np.ndarray, noise: float
) -> _Stretch:
    cuts, together = _cuttings(len(sittings))
    pauses = np.array(
        [after[0].seconds - before[-1].seconds for before, after in pairwise(sittings)]
    )
    moments = np.array([look.moments for look in looks])
    unseen = np.isnan(moves) & [not (a.seen and b.seen) for a, b in pairwise(looks)]

    odds = STEEPNESS * np.log(pauses[:, None] / PATIENCES) + UNSEEN_ODDS * unseen[:, None]
    fragments = (1 / (together @ moments) / together.sum(axis=2)).sum(axis=1)
    prior = cuts @ odds - FRAGMENT_COST * fragments[:, None]
    prior -= np.logaddexp.reduce(prior)

    scores = prior[:, None, :] + scenes.log_likelihoods(looks, together, noise)[:, :, None]
    # Places teach no habits: someone who stays at home all week is not on one long outing.
    evidence = np.logaddexp.reduce(scores)
    moved = np.nan_to_num(np.interp(np.log1p(moves), np.log1p(MOVE_KM), MOVE_ODDS))
    scores = scores[:, :, PATIENCES.searchsorted(np.maximum(PATIENCES, LEAST_PATIENCE))]
    return _Stretch(sittings, moments, scores + (cuts @ moved)[:, None, None], evidence)


def _best_cuts(stretch: _Stretch, belief: np.ndarray) -> np.ndarray:
    """The cutting that is expected to get the most pairs of photos right.

    Unlike the likeliest one, it does not join a whole day across several doubtful pauses.
    """
    cuts, together = _cuttings(len(stretch.sittings))
    scores = stretch.scores + belief
    chances = np.exp(scores - scores.max()).sum(axis=(1, 2))
    paired = np.tensordot(chances / chances.sum(), together, axes=1)
    gains = (paired - 0.5) * np.outer(stretch.moments, stretch.moments)
    return cuts[(together * gains).sum(axis=(1, 2)).argmax()]


@cache
def _cuttings(sittings: int) -> tuple[np.ndarray, np.ndarray]:
    """Every way to cut: where [cutting, pause], and who is together [cutting, sitting, sitting]."""
    cuts = np.array(list(product((0.0, 1.0), repeat=sittings - 1)))
    event = np.pad(cuts.cumsum(axis=1), ((0, 0), (1, 0)))
    return cuts, (event[:, :, None] == event[:, None, :]).astype(float)
