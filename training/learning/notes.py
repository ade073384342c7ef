"""The narrator's notes on disk. Taking them is most of the work of learning, so it is done once."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from engine.encoder import Encoder
from engine.files import replacing
from engine.narrator.backend import Backend, OnStep
from engine.narrator.notes import Note, NoteTaker


class KeptNotes(NoteTaker):
    """A file for each model, in which a photo is known by a hash of its file."""

    def __init__(self, backend: Backend, encoder: Encoder, folder: Path, model: str) -> None:
        super().__init__(backend, encoder)
        self._path = folder / f"{model}.json"
        self._embed = encoder.embed_texts
        self._texts: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):  # then they are taken again
            self._texts.update(json.loads(self._path.read_bytes()))

    def take(self, paths: Sequence[Path], vectors: np.ndarray, on_step: OnStep) -> list[Note]:
        keys = [hashlib.sha256(path.read_bytes()).hexdigest()[:20] for path in paths]
        if new := [i for i, key in enumerate(keys) if key not in self._texts]:
            notes = super().take([paths[i] for i in new], vectors[new], on_step)
            self._texts |= {keys[i]: note.text for i, note in zip(new, notes, strict=True)}
            self._path.parent.mkdir(0o700, exist_ok=True)
            with replacing(self._path, durable=False) as temporary:
                temporary.write_text(json.dumps(self._texts))
        texts = [self._texts[key] for key in keys]
        return list(map(Note, texts, self._embed(texts)))
