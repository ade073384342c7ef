"""Exporting stories."""

import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from desktop.cli.context import App, pass_app
from desktop.export.formats import FORMATS, PAPERS, Options
from desktop.wording import count, days, dotted
from engine.errors import AlbumtaleError

if TYPE_CHECKING:
    from desktop.library import Library

_ID = click.IntRange(0, 2**63 - 1)


@click.command()
@click.argument("story_ids", metavar="[STORY]...", nargs=-1, type=_ID)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="By default, the suffix of PATH.",
)
@click.option("--out", required=True, metavar="PATH", help="A file, or a folder to write in.")
@click.option("--event", type=_ID, metavar="EVENT", help="The stories of this event.")
@click.option("--trip", type=_ID, metavar="TRIP", help="Those of this trip (see `trips`).")
@click.option("--year", type=click.IntRange(1, 9999), metavar="YEAR", help="Those of this year.")
@click.option("--split", is_flag=True, help="A file for each story, in the folder PATH.")
@click.option("--title", default="", help="The title of the whole.")
@click.option(
    "--paper",
    type=click.Choice(list(PAPERS), case_sensitive=False),
    default="a4",
    help="For pdf and docx (a4).",
)
@click.option("--locations", is_flag=True, help="For json: add the photos' paths and positions.")
@click.option("--force", is_flag=True, help="Replace files that exist.")
@pass_app
def export(
    app: App,
    story_ids: tuple[int, ...],
    format_name: str | None,
    out: str,
    event: int | None,
    trip: int | None,
    year: int | None,
    force: bool,
    **choices: Any,
) -> None:
    """Export all stories, or those named, as a book, a page, a document or text."""
    from desktop.export import exporting

    if out in ("", "-"):
        raise AlbumtaleError("--out takes the name of a file or a folder.")
    path = Path(os.path.expanduser(out))
    if (format_name := format_name or path.suffix[1:].lower()) not in FORMATS:
        raise AlbumtaleError(f"Choose a --format: {', '.join(FORMATS)}.")
    chosen = _choose(app.library, story_ids, event, trip, year)
    # Being terminated then clears up as Ctrl+C does.
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with app.progress("Exporting") as advance:
            report = exporting.export(
                app.library,
                chosen,
                path,
                Options(format_name, **choices),
                into_folder=out.endswith(("/", os.sep)),
                overwrite=force,
                on_progress=advance,
            )
    finally:
        signal.signal(signal.SIGTERM, usual)
    for warning in report.warnings:
        click.echo(warning, err=True)
    value = {
        "path": str(report.path),
        "files": [str(file) for file in report.files],
        "stories": report.stories,
        "warnings": report.warnings,
    }
    stories = count(report.stories, "story", "stories")
    app.show(value, f"Exported {stories} to {click.format_filename(report.path)}.")


def _choose(
    library: "Library",
    named: tuple[int, ...],
    event: int | None,
    trip: int | None,
    year: int | None,
) -> list[int]:
    scopes = {"event": event, "trip": trip, "year": year}
    scope = " and ".join(f"{name} {value}" for name, value in scopes.items() if value is not None)
    if named and scope:
        raise AlbumtaleError("Name stories, or use --event, --trip or --year, but not both.")
    if named:
        return [library.stories.get(story_id, with_deleted=True).id for story_id in named]
    if event is not None:
        library.events.get(event)
    if trip is not None and trip not in [each.id for each in library.trips.all()]:
        raise AlbumtaleError(f"There is no trip {trip} in the library: see `albumtale trips`.")
    if not (found := library.stories.ids(event, trip, year)):
        where = f" for {scope}" if scope else ""
        raise AlbumtaleError(f"No stories{where} yet: `albumtale write` writes them.")
    return found


@click.command()
@pass_app
def trips(app: App) -> None:
    """List the trips in time order."""
    found = app.library.trips.all()[::-1]
    value = [
        {
            "id": trip.id,
            "name": trip.name,
            "places": trip.places,
            "start": trip.start.isoformat(timespec="seconds"),
            "end": trip.end.isoformat(timespec="seconds"),
            "events": trip.event_ids,
        }
        for trip in found
    ]
    lines = [
        f"{trip.id:>6}  {dotted(days(trip.start, trip.end), trip.name, ', '.join(trip.places[:3]))}"
        for trip in found
    ]
    app.show(value, "\n".join(lines) or "No trips.")


COMMANDS = [export, trips]
