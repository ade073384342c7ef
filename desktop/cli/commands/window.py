"""The command that opens the window."""

from pathlib import Path

import click

from desktop.cli.context import App, pass_app


@click.command("open")
@click.argument(
    "folders",
    nargs=-1,
    metavar="[FOLDER]...",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@pass_app
def open_window(app: App, folders: tuple[Path, ...]) -> None:
    """Open the window, adding these folders. Plain `albumtale [FOLDER]...` does the same."""
    from desktop.ui.requirements import require_window_system

    require_window_system()
    from desktop.ui.app import run

    run(app.library, folders)


COMMANDS = [open_window]
