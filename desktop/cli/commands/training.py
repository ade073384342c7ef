"""Training the writers, and scoring what they write."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from desktop.cli.context import App, pass_app

_FOLDER = click.Path(file_okay=False, path_type=Path)


@contextmanager
def _bars(app: App) -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function of (label, done, total) that starts a new bar for each new label."""
    with ExitStack() as stack:
        current: dict[str, Callable[[int, int], None]] = {}

        def advance(label: str, done: int, total: int) -> None:
            if label not in current:
                stack.close()
                current.clear()
                current[label] = stack.enter_context(app.progress(label))
            current[label](done, total)

        yield advance


@click.command()
@click.argument("kind", type=click.Choice(["narrator"]))
@click.option("--data", type=click.Path(path_type=Path), help="The training data.")
@click.option("--out", type=_FOLDER, required=True, help="The folder for the trained writer.")
@click.option("--max-steps", type=click.IntRange(1), help="Train for this many steps in all.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@pass_app
def train(
    app: App, kind: str, data: Path | None, out: Path, max_steps: int | None, seed: int
) -> None:
    """Train a writer. Run it again to resume; `--writer OUT` then uses the result."""
    from training import processes
    from training.narrator.train import train_narrator

    with processes.joined(), _bars(app) as on_progress:
        train_narrator(
            data, out, app.runtime, max_steps=max_steps, seed=seed, on_progress=on_progress
        )
        if processes.is_first():
            app.show({"writer": str(out)}, f"Trained. Use it with --writer {out}")


COMMANDS = [train]
