"""Curves for TensorBoard.

Its own writer works on a thread, where a full disk is a traceback and not an error to report.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter


@contextmanager
def drawing(folder: Path, first_step: int) -> Iterator[Callable[[int, Mapping[str, float]], None]]:
    """Yield a function of (step, figures). What a killed run drew from `first_step` on is void."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"events.out.tfevents.{time.time_ns()}").open("wb") as file:

        def write(**fields: Any) -> None:
            RecordWriter(file).write(Event(wall_time=time.time(), **fields).SerializeToString())
            file.flush()

        def draw(step: int, figures: Mapping[str, float]) -> None:
            values = [Summary.Value(tag=name, simple_value=x) for name, x in figures.items()]
            write(step=step, summary=Summary(value=values))

        write(file_version="brain.Event:2")
        write(step=first_step, session_log=SessionLog(status=SessionLog.START))
        yield draw
