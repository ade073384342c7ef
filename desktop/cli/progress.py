"""Progress bars on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    DownloadColumn,
    MofNCompleteColumn,
    Progress,
    ProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)

_console = Console(stderr=True, markup=False, highlight=False)


def _bar(amount: ProgressColumn) -> Progress:
    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), amount, TimeRemainingColumn())
    return Progress(
        *columns,
        console=_console,
        transient=True,
        redirect_stdout=False,
        disable=not _console.is_terminal,
    )


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    with _bar(MofNCompleteColumn()) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


class DownloadBars:
    """Announces each model's download with its size, and follows it with a bar."""

    def __init__(self) -> None:
        self._bars: dict[str, Progress] = {}

    def __call__(self, model: str, done: int, total: int) -> None:
        if model not in self._bars:
            _console.print(f"Downloading {model} ({total / 1e9:.1f} GB), once.", soft_wrap=True)
            self._bars[model] = _bar(DownloadColumn())
            self._bars[model].add_task(model, total=total)
            self._bars[model].start()
        bar = self._bars[model]
        bar.update(bar.task_ids[0], completed=done)
        if done >= total:
            bar.stop()
