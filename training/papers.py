"""Training either paper's model by name."""

from collections.abc import Sequence
from typing import Any

from training.run import Job
from training.srt.recipe import SrtRecipe
from training.srt.train import train_srt
from training.tavst.recipe import TavstRecipe
from training.tavst.train import train_tavst


def train_paper(
    kind: str, job: Job, presets: Sequence[str] = (), changes: Sequence[str] = ()
) -> dict[str, Any]:
    if kind == "tavst":
        return train_tavst(job, TavstRecipe.choose(presets, changes))
    return train_srt(job, SrtRecipe.choose(presets, changes))
