"""What every writer is given and what it gives back. Imports no model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol, get_args

from engine.errors import AlbumtaleError

if TYPE_CHECKING:
    import numpy as np

MAX_PHOTOS = 10
MAX_HINT_LENGTH = 500
DEFAULT_WRITER = "narrator"

Voice = Literal["we", "I", "neutral"]
VOICES: tuple[Voice, ...] = get_args(Voice)


@dataclass(frozen=True)
class Shot:
    """One photo of a story and what is known about it. Only trusted facts belong here."""

    path: Path
    embedding: "np.ndarray | None" = None  # SigLIP 2, unit length; computed when missing
    taken: datetime | None = None  # local wall-clock time
    place: str | None = None
    people: tuple[str, ...] = ()
    caption: str | None = None
    latitude: float | None = None  # with `taken`, it gives the season


@dataclass(frozen=True)
class Request:
    """A story to write."""

    shots: tuple[Shot, ...]
    hint: str = ""
    voice: Voice = "we"
    seed: int = 0
    keep: Mapping[int, str] = field(default_factory=dict)  # sentences that stay, by position
    keep_title: str | None = None
    read: tuple[str, ...] = ()  # sentences that the user has had already, and wants no more of

    def __post_init__(self) -> None:
        if not 1 <= len(self.shots) <= MAX_PHOTOS:
            raise AlbumtaleError(f"A story takes 1 to {MAX_PHOTOS} photos, not {len(self.shots)}.")
        if len(self.hint) > MAX_HINT_LENGTH:
            raise AlbumtaleError(f"A hint takes up to {MAX_HINT_LENGTH} characters.")


@dataclass(frozen=True)
class Telling:
    """A title and a sentence per photo. In a draft, what is not yet written is empty."""

    title: str
    topic: str
    sentences: tuple[str, ...]


OnDraft = Callable[[Telling], None]


class Writer(Protocol):
    """Anything that turns photos into a story."""

    at_once: int  # how many requests `write_all` is best given

    def write_all(
        self, requests: Sequence[Request], on_step: Callable[[], None] = ...
    ) -> list[Telling]:
        """Sooner than one by one, if the writer can. `on_step` may raise to cancel."""

    def write(self, request: Request, on_draft: OnDraft = ...) -> Telling:
        """Write the story, passing each draft to `on_draft`, which may raise to cancel."""
