"""Adding, listing and removing the library's folders."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from desktop.cli.context import App, pass_app
from desktop.wording import count
from engine.errors import AlbumtaleError

if TYPE_CHECKING:
    from desktop.library.records import ScanProgress, ScanReport

_PATH = click.Path(path_type=Path, readable=False)
_MOST_NAMED = 5  # of the files that a scan newly skips


def _scan_with_bars(app: App, folders: tuple[Path, ...]) -> "ScanReport":
    with ExitStack() as open_bar:
        bars: dict[str, Callable[[int, int], None]] = {}

        def on_progress(progress: "ScanProgress") -> None:
            if progress.stage not in bars:
                open_bar.close()
                bars.clear()
                label = progress.stage.capitalize()
                bars[progress.stage] = open_bar.enter_context(app.progress(label))
            bars[progress.stage](
                progress.done, max(progress.total, progress.done + (not progress.total))
            )

        return app.library.scan(folders, on_progress)


@click.command()
@click.argument("folders", nargs=-1, type=_PATH)
@click.option("--quick", is_flag=True, help="Stop before any model is needed.")
@pass_app
def scan(app: App, folders: tuple[Path, ...], quick: bool) -> None:
    """Add FOLDERS, index their photos and group them. With none, rescan."""
    library = app.library
    if not folders and not library.folders.roots():
        raise AlbumtaleError(
            "The library has no folders yet: name one, as in `albumtale scan FOLDER`."
        )
    known = set(library.folders.skipped())
    report, embedded = _scan_with_bars(app, folders), 0
    for item in [item for item in library.folders.skipped() if item not in known][:_MOST_NAMED]:
        click.echo(f"Skipped {click.format_filename(item.path)}: {item.reason}", err=True)
    if not quick:
        from desktop.worker.jobs import embed_photos

        runtime = app.runtime
        with app.progress("Looking at photos") as advance:
            embedded = embed_photos(library, runtime, advance)
    events = len(library.events.timeline())
    lines = [
        f"{count(report.photos, 'photo')} in {count(events, 'event')}: {report.added:,} new, "
        f"{report.changed:,} moved, copied or changed, {report.deleted:,} deleted.",
        *(f"Offline: {click.format_filename(folder)}" for folder in report.offline),
    ]
    if report.skipped:
        lines.append(f"{report.skipped:,} skipped: `albumtale skipped` says why.")
    offline = [str(folder) for folder in report.offline]
    value = asdict(report) | {"offline": offline, "events": events, "embedded": embedded}
    app.show(value, "\n".join(lines))


@click.command()
@click.option("--remove", type=_PATH, help="Take this folder out, keeping your edited stories.")
@pass_app
def folders(app: App, remove: Path | None) -> None:
    """List the library's folders, or remove one."""
    if remove:
        app.library.folders.remove(remove)
    roots = app.library.folders.roots()
    app.show(
        [{"path": str(f.path), "offline": f.offline, "photos": f.photo_count} for f in roots],
        "\n".join(
            f"{click.format_filename(f.path)}  {count(f.photo_count, 'photo')}"
            + ("  (offline)" if f.offline else "")
            for f in roots
        ),
    )


@click.command()
@click.argument("folder", type=_PATH)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@pass_app
def forget(app: App, folder: Path, yes: bool) -> None:
    """Erase FOLDER's stories and thumbnails for good. Its photo files are not touched."""
    from desktop.learning.report import after_forgetting

    name = click.format_filename(app.library.folders.known(folder))
    if not yes:
        question = f"Erase the stories, edits and thumbnails of {name}? This cannot be undone."
        click.confirm(question, abort=True, err=True)
    app.library.folders.forget(folder)
    if note := after_forgetting(app.library):
        click.echo(note, err=True)
    app.show({"forgotten": name}, f"Forgot {name}.")


@click.command()
@pass_app
def skipped(app: App) -> None:
    """List the files and folders that scans left out, and why."""
    items = app.library.folders.skipped()
    app.show(
        [{"path": str(item.path), "reason": item.reason} for item in items],
        "\n".join(f"{click.format_filename(item.path)}: {item.reason}" for item in items),
    )


COMMANDS = [scan, folders, forget, skipped]
