"""What every command shares: the library, `--json` and progress on standard error.

Commands import heavy modules inside their functions, so that `--help` answers at once.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from desktop.library import Library
    from engine.runtime import Runtime


@dataclass
class App:
    """The state of one run of the command line."""

    home: Path | None = None  # None means the platform's usual folders
    as_json: bool = False

    @cached_property
    def library(self) -> "Library":
        from desktop.library import Library

        return click.get_current_context().with_resource(Library.open(self.home))

    @cached_property
    def runtime(self) -> "Runtime":
        """The models, with downloads and a warning about the device on standard error."""
        from desktop.cli.progress import DownloadBars
        from engine.runtime import Runtime

        runtime = Runtime(on_download=DownloadBars())
        if runtime.device.report.warning:
            click.echo(runtime.device.report.warning, err=True)
        return runtime

    def show(self, value: Any, text: str) -> None:
        """Print a command's result: `value` under `--json`, or else `text`."""
        if self.as_json:
            click.echo(json.dumps(value))
        elif text:
            click.echo(text)

    @contextmanager
    def progress(self, label: str) -> Iterator[Callable[[int, int], None]]:
        """Yield a function of (done, total) that draws a bar."""
        from desktop.cli.progress import progress_bar

        with progress_bar(label) as advance:
            yield advance


pass_app = click.make_pass_decorator(App, ensure=True)
