"""Hiding photos, and backing up what the user did."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import date, datetime
from pathlib import Path

import click

from desktop.cli.context import App, pass_app
from desktop.wording import count
from engine.errors import AlbumtaleError

_PATH = click.Path(path_type=Path, readable=False)
_DAY = click.DateTime(["%Y-%m-%d"])
_Dates = tuple[datetime, datetime] | None

_paths = click.argument("paths", nargs=-1, type=_PATH)
_dates = click.option(
    "--dates", type=(_DAY, _DAY), metavar="FIRST LAST", help="A range of days, as YYYY-MM-DD."
)


def _apply(
    app: App,
    paths: tuple[Path, ...],
    dates: _Dates,
    to_path: Callable[[Path], None],
    to_dates: Callable[[date, date], None],
) -> None:
    if not paths and not dates:
        raise AlbumtaleError("Name a photo or a folder, or use --dates FIRST LAST.")
    with app.library.together():
        for path in paths:
            to_path(path)
        if dates:
            to_dates(dates[0].date(), dates[1].date())
    hidden = app.library.photos.count(hidden=True)
    app.show({"hidden": hidden}, f"{count(hidden, 'photo')} hidden in all.")


@click.command()
@_paths
@_dates
@pass_app
def hide(app: App, paths: tuple[Path, ...], dates: _Dates) -> None:
    """Keep photos, folders or days out of browsing, search, stories, exports and learning."""

    def hide_path(path: Path) -> None:
        if not app.library.hiding.hide_path(path):
            note = "holds no photo of the library. Any that a scan finds there will be hidden."
            click.echo(f"{click.format_filename(path)} {note}", err=True)

    _apply(app, paths, dates, hide_path, app.library.hiding.hide_dates)


@click.command()
@_paths
@_dates
@pass_app
def unhide(app: App, paths: tuple[Path, ...], dates: _Dates) -> None:
    """Show hidden photos, folders or days again, with their sentences."""
    _apply(app, paths, dates, app.library.hiding.unhide_path, app.library.hiding.unhide_dates)


@click.command()
@click.argument("file", type=_PATH)
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@pass_app
def backup(app: App, file: Path, force: bool) -> None:
    """Save your stories, their versions, hide rules, corrections, names and favourites."""
    stories = app.library.backups.save(file, overwrite=force)
    saved = count(stories, "story", "stories")
    text = f"Saved {saved} and all your changes to {click.format_filename(file)}."
    app.show({"path": str(file), "stories": stories}, text)


@click.command()
@click.argument("file", type=_PATH)
@pass_app
def restore(app: App, file: Path) -> None:
    """Bring a backup into this library, matching photos wherever they are now."""
    report = app.library.backups.restore(file)
    text = f"Restored {count(report.stories, 'story', 'stories')} and all your changes."
    if report.waiting:
        text += (
            f" {report.waiting:,} of its {count(report.photos, 'photo')} are not in the library "
            "yet: scan their folder, and what you did with them will appear."
        )
    app.show(asdict(report), text)


COMMANDS = [hide, unhide, backup, restore]
