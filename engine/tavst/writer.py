"""The `tavst` writer."""

from pathlib import Path

from engine.recurrent.trained import Trained
from engine.recurrent.writer import RecurrentWriter
from engine.runtime import Runtime
from engine.tavst.model import Tavst


def load(folder: Path, runtime: Runtime) -> RecurrentWriter:
    return RecurrentWriter(Trained.load(folder, Tavst), runtime)
