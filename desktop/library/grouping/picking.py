"""Picking the few photos that stand for many: sharp, spread out, and unlike each other."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from desktop.library.grouping.capture import MINUTE, Capture

STREAM_LENGTH = 5
BURST_SECONDS = 5.0
RETAKE_SECONDS, RETAKE_SIMILARITY = MINUTE, 0.92  # another try at the same picture

# Merits and costs share one scale.
LIKED_MERIT = 1.0
SHARP_ENOUGH = 0.85  # of the event's usual sharpness; gravel is crisper than sky, but no better
BLUR_COST = 10.0  # times the shortfall
TYPICAL_MERIT = 5.0  # times the mean similarity to the others: the icebergs, not the car park
TWIN_COST = 2.0  # of two photos that look the same
UNLIKE_SIMILARITY = 0.7  # any less alike earns nothing, or the oddest photo would always win
CROWDING_COST = 2.0  # of two photos at the same point of the event
CROWDING_REACH = 0.2  # as a share of the event
MOST_PASSES = 4


def best_of_bursts(photos: Sequence[Capture]) -> list[Capture]:
    """One photo for each burst or string of retakes, from photos that are in time order."""
    timed = bool(photos) and photos[0].seconds < photos[-1].seconds
    bursts: list[list[Capture]] = []
    for photo in photos:
        if bursts and _repeats(bursts[-1][-1], photo, timed):
            bursts[-1].append(photo)
        else:
            bursts.append([photo])
    return [max(burst, key=lambda photo: (photo.liked, photo.sharpness or 0.0)) for burst in bursts]


def pick(photos: Sequence[Capture]) -> list[Capture]:
    """Start evenly spaced, then swap one photo at a time while that improves the whole."""
    if len(photos) <= STREAM_LENGTH:
        return list(photos)
    progress, looks = _progress(photos), _looks(photos)
    merits = _merits(photos, looks)

    def cost_beside(index: int) -> np.ndarray:
        alike = np.maximum(looks @ looks[index] - UNLIKE_SIMILARITY, 0) / (1 - UNLIKE_SIMILARITY)
        near = np.exp(-np.abs(progress - progress[index]) / CROWDING_REACH)
        return TWIN_COST * alike**2 + CROWDING_COST * near

    chosen = np.linspace(0, len(photos) - 1, STREAM_LENGTH).round().astype(int).tolist()
    costs = np.array([cost_beside(index) for index in chosen])
    for _ in range(MOST_PASSES):
        before = chosen.copy()
        for slot in range(STREAM_LENGTH):
            worth = merits - costs.sum(axis=0) + costs[slot]
            worth[chosen[:slot] + chosen[slot + 1 :]] = -np.inf
            if (best := int(worth.argmax())) != chosen[slot]:
                chosen[slot], costs[slot] = best, cost_beside(best)
        if chosen == before:
            break
    return [photos[index] for index in sorted(chosen)]


def _repeats(before: Capture, after: Capture, timed: bool) -> bool:
    pause = after.seconds - before.seconds
    if timed and pause <= BURST_SECONDS:
        return True
    if pause > RETAKE_SECONDS or before.embedding is None or after.embedding is None:
        return False
    return bool(np.dot(before.embedding, after.embedding) >= RETAKE_SIMILARITY)


def _merits(photos: Sequence[Capture], looks: np.ndarray) -> np.ndarray:
    usual = median([photo.sharpness for photo in photos if photo.sharpness] or [1.0])
    sharpness = np.array([usual if p.sharpness is None else p.sharpness for p in photos]) / usual
    blur = np.maximum(SHARP_ENOUGH - sharpness, 0)
    liked = np.array([photo.liked for photo in photos])
    typical = looks @ looks.mean(axis=0) if looks.any(axis=1).all() else 0.0
    return LIKED_MERIT * liked + TYPICAL_MERIT * typical - BLUR_COST * blur


def _progress(photos: Sequence[Capture]) -> np.ndarray:
    """From 0 to 1, half by the clock and half by count: a busy hour outweighs an idle one."""
    by_count = np.linspace(0, 1, len(photos))
    elapsed = np.array([photo.seconds for photo in photos]) - photos[0].seconds
    return (by_count + elapsed / elapsed[-1]) / 2 if elapsed[-1] else by_count


def _looks(photos: Sequence[Capture]) -> np.ndarray:
    """The embeddings. A photo without one gets zeros, and so is like no other."""
    width = next((len(photo.embedding) for photo in photos if photo.embedding is not None), 1)
    blank = np.zeros(width)
    return np.array([blank if p.embedding is None else p.embedding for p in photos], np.float32)
