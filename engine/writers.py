"""Finding a writer by name or folder. Imports no model until one is loaded."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import resources
from engine.checkpoint import MANIFEST, read_manifest
from engine.errors import AlbumtaleError
from engine.story import Writer

if TYPE_CHECKING:
    from engine.runtime import Runtime

# Each module has `load(folder: Path, runtime: Runtime) -> Writer`.
KINDS = {
    "narrator": "engine.narrator.writer",
    "tavst": "engine.tavst.writer",
    "srt": "engine.srt.writer",
}

# Before the name or folder of any image-text model, which the narrator then runs on.
MODEL_PREFIX = "model:"


def shipped_writers() -> list[str]:
    """The writers that work without training."""
    return [kind for kind in KINDS if (resources.ROOT / kind / MANIFEST).exists()]


def find_writer(name: str) -> Path:
    """The checkpoint folder of a shipped writer's name, or of a folder that training made."""
    if name.startswith(MODEL_PREFIX):
        name = "narrator"
    if name in shipped_writers():
        return resources.ROOT / name
    if Path(name).is_dir():
        if (kind := read_manifest(Path(name)).kind) not in KINDS:
            raise AlbumtaleError(f"{name} holds a writer of an unknown kind, {kind!r}.")
        return Path(name)
    if name in KINDS:
        raise AlbumtaleError(
            f"The {name} writer has no weights yet: run `albumtale train {name}`, "
            "then name its folder as the writer."
        )
    raise AlbumtaleError(
        f"Unknown writer {name!r}: use {', '.join(shipped_writers())}, "
        "or a folder made by `albumtale train`."
    )


def load_writer(name: str, runtime: "Runtime") -> Writer:
    if name.startswith(MODEL_PREFIX):
        return import_module(KINDS["narrator"]).load_on(name.removeprefix(MODEL_PREFIX), runtime)
    folder = find_writer(name)
    return import_module(KINDS[read_manifest(folder).kind]).load(folder, runtime)
