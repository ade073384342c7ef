"""Listing photos and events, and searching."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from desktop.cli.context import App, pass_app
from desktop.wording import count, days, dotted

if TYPE_CHECKING:
    from desktop.library.records import Photo


def _iso(time: datetime | None) -> str | None:
    return time.isoformat(timespec="seconds") if time else None


def _photo_json(photo: "Photo") -> dict[str, Any]:
    return {
        "id": photo.id,
        "path": str(photo.path),
        "taken": _iso(photo.taken),
        "lat": photo.lat,
        "lon": photo.lon,
        "place": photo.place,
        "width": photo.width,
        "height": photo.height,
        "thumbnail": str(photo.thumbnail) if photo.thumbnail.exists() else None,
        "available": photo.available,
        "hidden": photo.hidden,
        "offset": photo.offset,
        "date_source": photo.date_source,
        "weak_date": photo.weak_date,
        "country": photo.country,
        "caption": photo.caption,
        "people": photo.people,
        "keywords": photo.keywords,
        "rating": photo.rating,
        "favourite": photo.favourite,
    }


def _photo_line(photo: "Photo") -> str:
    taken = f"{_iso(photo.taken) or ''}{'?' if photo.weak_date else ''}"
    notes = [photo.place, photo.hidden and "(hidden)", not photo.available and "(offline)"]
    columns = [f"{photo.id:>6}", f"{taken:20}", click.format_filename(photo.path)]
    return "  ".join(columns + [note for note in notes if isinstance(note, str)])


def _show_photos(app: App, found: Iterable["Photo"]) -> None:
    if app.as_json:
        app.show([_photo_json(photo) for photo in found], "")
    else:
        app.show(None, "\n".join(map(_photo_line, found)) or "No photos.")


@click.command()
@pass_app
def photos(app: App) -> None:
    """List every photo in time order. A question mark follows a weak date."""
    _show_photos(app, app.library.photos.each())


@click.command()
@pass_app
def events(app: App) -> None:
    """List the events in time order, with their photos and streams."""
    library = app.library
    with library.snapshot():
        timeline = sorted(
            library.events.timeline(), key=lambda e: (not e.dated, e.start or datetime.max)
        )
        value = [
            {
                "id": event.id,
                "start": _iso(event.start),
                "end": _iso(event.end),
                "place": event.place,
                "photos": library.photos.ids_of_event(event.id),
                "streams": [
                    {"id": stream.id, "photos": stream.photo_ids}
                    for stream in library.streams.of_event(event.id)
                ],
                "dated": event.dated,
                "name": event.name,
                "favourite": event.favourite,
                "trip": event.trip_id,
            }
            for event in (timeline if app.as_json else ())
        ]
    lines = []
    for event in timeline:
        when = days(event.start, event.end) if event.dated and event.start else event.folder_name
        details = [when, event.place, event.name or event.title, count(event.photo_count, "photo")]
        lines.append(f"{event.id:>6}  {dotted(*details)}")
    app.show(value, "\n".join(lines) or "No events.")


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=200, help="At most this many (200).")
@pass_app
def search(app: App, text: tuple[str, ...], limit: int) -> None:
    """Find photos by meaning, place, date, names or the words of their stories."""
    words, vector, fingerprint = " ".join(text), None, None
    if app.library.search_needs_meaning(words):
        from desktop.worker.jobs import embed_query

        query = embed_query(app.runtime, words)
        vector, fingerprint = query.vector, query.fingerprint
        if not app.library.embeddings.any(fingerprint):
            click.echo("The photos were indexed by another model: run `albumtale scan`.", err=True)
    _show_photos(app, app.library.search(words, vector, fingerprint, limit))


COMMANDS = [photos, events, search]
