"""The writers that a library keeps by name: a checkpoint and a label in a folder each."""

import hashlib
import itertools
import json
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from engine.checkpoint import MANIFEST, WEIGHTS, read_manifest
from engine.errors import AlbumtaleError
from engine.files import replacing
from engine.story import VOICES, Voice
from engine.writers import KINDS, MODEL_PREFIX, find_writer, shipped_writers

MAX_NAME_LENGTH = 60
_LABEL, _DELETED = "version.json", "deleted.json"
_WORKSHOP, _RUN = ".unfinished", ".training-"


@dataclass(frozen=True)
class Kept:
    name: str
    folder: Path
    kind: str = ""  # empty if its files are damaged
    created: datetime = datetime.min
    origin: str = ""  # of a learned one: a shipped writer's name, or a folder from the shelf's
    voice: Voice | None = None
    taught: tuple[int, ...] = ()  # the stories' ids
    figures: dict[str, Any] = field(default_factory=dict)


class Shelf:
    """A writer appears whole, by one rename, and is never changed afterwards."""

    def __init__(self, library_folder: Path) -> None:
        self.folder = library_folder / "writers"

    def all(self) -> list[Kept]:
        """Oldest first."""
        kept = (_read(label.parent) for label in self.folder.glob(f"[!.]*/{_LABEL}"))
        return sorted(kept, key=lambda each: (each.created, each.name))

    def find(self, name: str) -> Kept | None:
        return next((each for each in self.all() if each.name.casefold() == name.casefold()), None)

    def resolve(self, name: str) -> str:
        """What the engine calls this writer. Refuses one that is nowhere to be found."""
        if kept := self.find(name):
            name = str(kept.folder)
        elif is_plain(name) and not Path(name).is_dir() and (own := self.all()):
            names = ", ".join([*shipped_writers(), *(each.name for each in own)])
            raise AlbumtaleError(f"Unknown writer {name!r}: use {names}, or a trained folder.")
        find_writer(name)
        return name

    def origin_of(self, kept: Kept) -> Path:
        """What a learned writer began as or, if that is gone, the writer itself."""
        try:
            shipped = kept.origin in KINDS
            folder = find_writer(kept.origin if shipped else str(self.folder / kept.origin))
            return folder if read_manifest(folder).kind == kept.kind else kept.folder
        except AlbumtaleError:
            return kept.folder

    def vacant(self, name: str, stem: str) -> str:
        """`name` if a new writer may have it. For none, the stem with the first free number."""
        if not (name := " ".join(name.split())):
            return next(x for n in itertools.count(1) if not self.find(x := f"{stem}-{n}"))
        if len(name) > MAX_NAME_LENGTH or not name.isprintable():
            raise AlbumtaleError(f"A writer's name takes up to {MAX_NAME_LENGTH} plain characters.")
        if name.casefold() in KINDS or self.find(name):
            raise AlbumtaleError(f"There is already a writer called {name!r}: choose another name.")
        if not is_plain(name):
            raise AlbumtaleError(f"A writer's name has no slash, and no {MODEL_PREFIX} in front.")
        return name

    @contextmanager
    def workshop(self) -> Iterator[Path]:
        """An empty folder to make a writer in, for one process at a time. It is removed after."""
        from filelock import FileLock, Timeout  # the window starts sooner without it

        self.folder.mkdir(0o700, exist_ok=True)
        try:
            lock = FileLock(self.folder / ".lock").acquire(timeout=0)
        except Timeout:
            raise AlbumtaleError("A writer is being trained already: wait for that.") from None
        with lock:
            folder = self.folder / _WORKSHOP
            shutil.rmtree(folder, ignore_errors=True)  # of a run that was killed
            for label in self.folder.glob(f"*/{_DELETED}"):
                _clear(label.parent)
            try:
                folder.mkdir(0o700)
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)

    def sweep(self) -> None:
        """Remove what a killed run left, unless another has begun."""
        if self.folder.exists():
            with suppress(AlbumtaleError, OSError), self.workshop():
                pass

    def run_folder(self, key: str) -> Path:
        """Where a long run keeps its place, so that it can go on after a stop."""
        return self.folder / f"{_RUN}{hashlib.sha256(key.encode()).hexdigest()[:12]}"

    def runs(self) -> list[Path]:
        return sorted(self.folder.glob(f"{_RUN}*"))

    def discard_runs(self) -> None:
        with self.workshop():
            for folder in self.runs():
                shutil.rmtree(folder)

    def keep(self, checkpoint: Path, workshop: Path, name: str, **facts: Any) -> Kept:
        """Put a copy of the checkpoint on the shelf, under a name from `vacant`."""
        parcel, folder = workshop / "parcel", self.folder / secrets.token_hex(6)
        parcel.mkdir()
        for file in (WEIGHTS, MANIFEST):
            with replacing(parcel / file) as temporary:
                shutil.copyfile(checkpoint / file, temporary)
        with replacing(parcel / _LABEL) as temporary:
            label = {"name": name, "created": datetime.now().isoformat(), **facts}
            temporary.write_text(json.dumps(label, indent=1) + "\n")
        return _read(parcel.rename(folder))

    def add(self, checkpoint: Path, name: str = "") -> Kept:
        """Keep what a training run made, by default under its folder's name."""
        if not checkpoint.is_dir():
            raise AlbumtaleError(f"No such folder: {checkpoint}")
        kind = read_manifest(find_writer(str(checkpoint.absolute()))).kind
        if not (checkpoint / WEIGHTS).is_file():
            raise AlbumtaleError(f"{checkpoint} holds no trained writer: it has no {WEIGHTS}.")
        with self.workshop() as workshop:
            with suppress(AlbumtaleError):
                name = name or self.vacant(checkpoint.absolute().name, kind)
            return self.keep(checkpoint, workshop, self.vacant(name, kind))

    def delete(self, kept: Kept) -> None:
        (kept.folder / _LABEL).replace(kept.folder / _DELETED)  # so that no half of it is offered
        # Windows keeps the files of a writer that is loaded. The next workshop clears those.
        _clear(kept.folder)


def is_plain(name: str) -> bool:
    """Whether only a kept writer could be called so: not a shipped one, a path or a model."""
    return not (name in KINDS or name.startswith(MODEL_PREFIX) or "/" in name or "\\" in name)


def _clear(folder: Path) -> None:
    with suppress(OSError):
        (folder / WEIGHTS).unlink(missing_ok=True)
        shutil.rmtree(folder)


def _read(folder: Path) -> Kept:
    name = folder.name
    try:
        label = json.loads((folder / _LABEL).read_bytes())
        name = str(label["name"])
        return Kept(
            name,
            folder,
            read_manifest(folder).kind,
            datetime.fromisoformat(label["created"]),
            label.get("origin", ""),
            label["voice"] if label.get("voice") in VOICES else None,
            tuple(label.get("taught", ())),
            label.get("figures", {}),
        )
    except (AlbumtaleError, OSError, ValueError, KeyError, TypeError):
        return Kept(name, folder)  # still listed, so that it can be deleted
