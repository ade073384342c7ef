"""The readings of the library that a gallery can show. They run on the desk's thread."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from pathlib import Path

from desktop import wording
from desktop.library import Library
from desktop.library.records import Event, Trip
from desktop.ui.gallery.layout import Section
from desktop.ui.gallery.sheet import Sheet


def timeline(library: Library, folder: Path | None = None, limit: int | None = None) -> Sheet:
    trips = {trip.id: trip for trip in library.trips.all()}
    return by_year(library.events.timeline(folder, limit), trips)


def by_year(events: Sequence[Event], trips: dict[int, Trip]) -> Sheet:
    """Newest first under their years, but a trip reads from its first day, and stays whole."""

    def trip_of(event: Event) -> Trip | None:
        trip = trips.get(event.trip_id or 0)
        return trip if trip and len(trip.event_ids) > 1 else None

    def year_of(event: Event) -> int | None:
        start = trip.start if (trip := trip_of(event)) else event.start
        return start.year if start else None

    sheet = Sheet()
    for year, of_year in groupby((event for event in events if event.dated), year_of):
        sheet.add(Section(0, str(year), year=year))
        for _, run in groupby(of_year, lambda event: trip_of(event) and event.trip_id):
            cards = list(run)
            if trip := trip_of(cards[0]):
                dates = wording.days(trip.start, trip.end)
                heading = Section(
                    len(cards), trip_name(trip), "Trip", dates, major=False, cards=True
                )
                sheet.add(heading, cards[::-1])
            else:
                sheet.add(Section(len(cards), cards=True), cards)
    if undated := [event for event in events if not event.dated]:
        sheet.add(Section(len(undated), "Undated", cards=True), undated)
    return sheet


def trip_name(trip: Trip) -> str:
    return trip.name or " and ".join(trip.places[:2]) or "Days away"


def on_this_day(library: Library) -> Sheet:
    today, sheet = date.today(), Sheet()
    events = library.events.on_this_day(today)
    for year, run in groupby(events, lambda event: event.start.year if event.start else today.year):
        cards, ago = list(run), today.year - year
        title = f"{wording.count(ago, 'year')} ago" if ago > 0 else "Today"
        sheet.add(Section(len(cards), title, note=str(year), cards=True, year=year), cards)
    return sheet


def favourites(library: Library) -> Sheet:
    sheet = Sheet()
    if events := [event for event in library.events.timeline() if event.favourite]:
        sheet.add(Section(len(events), "Favourite events", cards=True), events)
    return sheet.add_photos(library.photos.favourites(), "Favourite photos")


def hidden(library: Library) -> Sheet:
    return Sheet().add_photos(library.photos.hidden())
