"""How well each way of cutting a few sittings into events explains what they look like.

A sitting is photos with no real pause between them. Its mean embedding is modelled as the sum of
four things: what the whole day shares, its event, a drift from sitting to sitting, and the noise of
single photos. The last three are measured in units of how much this day's photos vary within a
sitting, so a day of look-alike landscapes and a day of varied street shots are judged alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from desktop.library.grouping.capture import MINUTE, Capture

MOMENT = MINUTE  # photos this close count as one look, so that a burst has one vote
EVENT_VARIANCE = 0.5
# Which one holds is learned: little on one beach, much when each sitting dwells on one subject.
DRIFT_VARIANCES = np.array([0.1, 0.25, 0.6, 1.5, 4.0])
FREE_DIRECTIONS = 18  # an embedding's numbers move together, and weigh as about this many
USUAL_NOISE = 0.22  # squared distance of a photo from its sitting's mean
USUAL_NOISE_WEIGHT = 3  # in photos
# Noise and drift together seldom pass this within one event, so much drift needs little noise.
WIDEST_EVENT, WIDEST_EVENT_SPREAD = 0.35, 0.15


@dataclass(frozen=True, slots=True)
class Scene:
    """What a sitting looks like."""

    moments: int
    seen: int  # the moments that have an embedding
    mean: np.ndarray | None
    scatter: float  # the sum of their squared distances from the mean


def describe(sitting: Sequence[Capture]) -> Scene:
    moments: list[list[np.ndarray]] = []
    began = -np.inf
    for capture in sitting:
        if capture.seconds - began > MOMENT:
            began = capture.seconds
            moments.append([])
        if capture.embedding is not None:
            moments[-1].append(capture.embedding)
    looks = np.array([sum(m) / len(m) for m in moments if m], dtype=np.float32)
    if not len(looks):
        return Scene(len(moments), 0, None, 0.0)
    mean = looks.mean(axis=0)
    return Scene(len(moments), len(looks), mean, float(np.square(looks - mean).sum()))


def noise_of(scenes: Sequence[Scene]) -> float:
    """How much one photo differs from the next. With few photos, about what is usual."""
    scatter = sum(scene.scatter for scene in scenes) + USUAL_NOISE * USUAL_NOISE_WEIGHT
    return scatter / (sum(scene.seen - 1 for scene in scenes if scene.seen) + USUAL_NOISE_WEIGHT)


def log_likelihoods(scenes: Sequence[Scene], together: np.ndarray, noise: float) -> np.ndarray:
    """[cutting, drift], where `together` [cutting, sitting, sitting] says who shares an event.

    This is the restricted likelihood of a one-way random-effects model, in closed form.
    """
    seen = [index for index, scene in enumerate(scenes) if scene.seen]
    if len(seen) < 2:
        return np.zeros((len(together), len(DRIFT_VARIANCES)))
    means = np.array([scenes[index].mean for index in seen], dtype=float)
    gram = means @ means.T / noise
    together = together[:, seen][:, :, seen]
    looks = np.array([scenes[index].seen for index in seen])
    precision = 1 / (DRIFT_VARIANCES + 1 / looks[:, None])  # [sitting, drift]
    widening = 1 + EVENT_VARIANCE * (together @ precision)  # [cutting, sitting, drift]
    weight = precision / widening
    total = weight.sum(axis=1)
    misfit = (
        gram.diagonal() @ precision
        - EVENT_VARIANCE * (weight * ((together * gram) @ precision)).sum(axis=1)
        - (weight * (gram @ weight)).sum(axis=1) / total
    )
    log_determinant = (
        (np.log(widening) / together.sum(axis=2, keepdims=True)).sum(axis=1)
        - np.log(precision).sum(axis=0)
        + np.log(total)
    )
    excess = np.maximum(np.log(noise * (1 + DRIFT_VARIANCES) / WIDEST_EVENT), 0)
    return -(FREE_DIRECTIONS * (misfit + log_determinant) + (excess / WIDEST_EVENT_SPREAD) ** 2) / 2
