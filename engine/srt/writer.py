"""The `srt` writer."""

from pathlib import Path

from engine.recurrent.trained import Trained
from engine.recurrent.writer import RecurrentWriter
from engine.runtime import Runtime
from engine.srt.generator import Generator


def load(folder: Path, runtime: Runtime) -> RecurrentWriter:
    return RecurrentWriter(Trained.load(folder, Generator), runtime)
