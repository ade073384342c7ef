"""What the window asks of the model worker, and what it hears back. Imports no model."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

from engine.story import DEFAULT_WRITER, Telling, Voice


class Priority(IntEnum):
    """Lower runs first. A running job gives way to a lower one, and runs again afterwards."""

    SEARCH = 0
    ON_SCREEN = 1
    INDEXING = 2
    BACKLOG = 3


class Stop(IntEnum):
    """What the client asks of the running job, through shared memory."""

    NO = 0
    GIVE_WAY = 1
    CANCEL = 2


@dataclass(frozen=True)
class DescribeDevice:
    """Result: an `engine.device_report.DeviceReport`. Downloads nothing."""


@dataclass(frozen=True)
class EmbedPhotos:
    """Embed the photos that need it (all, or one event's), then regroup. Result: their number."""

    event_id: int | None = None


@dataclass(frozen=True)
class EmbedQuery:
    """Result: the `desktop.worker.messages.Query` to search the library with."""

    text: str


@dataclass(frozen=True)
class WriteStory:
    """Write a stream's story and store it. Result: the story's id.

    A story with gaps has them filled, and a whole one gets another take. The user's own words
    stay unless `replace_own` is set. The hint is the library's.
    """

    stream_id: int
    writer: str = DEFAULT_WRITER
    voice: Voice = "we"
    seed: int = 0
    only_photo: int | None = None  # a photo's id: write its sentence, and keep the others
    replace_own: bool = False


@dataclass(frozen=True)
class WriteMissing:
    """Write the first of these that are still unwritten, as many as the writer takes at once.

    Result: their ids. If one cannot be written, none is stored.
    """

    stream_ids: tuple[int, ...]
    writer: str = DEFAULT_WRITER
    voice: Voice = "we"
    seed: int = 0


@dataclass(frozen=True)
class Learn:
    """Teach a writer the user's style. Result: a `desktop.learning.report.Report`."""

    writer: str = ""  # by default the one in use
    name: str = ""  # for the new one; by default a numbered one


@dataclass(frozen=True)
class Train:
    """Train a writer on a dataset, and keep it in the library. Result: its name."""

    kind: str
    data: Path
    small: bool = True  # the size for a processor, and not the paper's


Job = DescribeDevice | EmbedPhotos | EmbedQuery | WriteStory | WriteMissing | Learn | Train


@dataclass(frozen=True)
class Query:
    vector: Any  # float32 array of unit length
    fingerprint: str


@dataclass(frozen=True)
class Started:
    job: Job


@dataclass(frozen=True)
class Downloading:
    job: Job
    model: str
    done: int  # bytes
    total: int


@dataclass(frozen=True)
class Progressed:
    job: Job
    done: int
    total: int


@dataclass(frozen=True)
class Advanced:
    """How far learning has come in all, or training in its present stage."""

    job: Job
    stage: str
    share: float  # from 0 to 1
    loss: float | None = None  # of a step that has just been taken


@dataclass(frozen=True)
class Drafted:
    job: Job
    draft: Telling  # its sentences follow the stream's visible photos


@dataclass(frozen=True)
class Finished:
    job: Job
    result: Any


@dataclass(frozen=True)
class Failed:
    """Also sent when the worker dies; the next job starts a new one."""

    job: Job
    message: str


@dataclass(frozen=True)
class Cancelled:
    job: Job


Notice = Started | Downloading | Progressed | Advanced | Drafted | Finished | Failed | Cancelled
