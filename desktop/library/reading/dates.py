"""Reading times, doubting them, and choosing among their sources."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from desktop.library.reading.found import DateSource, Taken
from desktop.library.reading.record import Stamp

# EXIF's "2019:06:06 07:29:51", XMP's ISO 8601 down to a bare year, and IPTC's "20190606 072951".
_TIME = re.compile(
    r"(\d{4})(?:[-:/.]?(\d\d)(?:[-:/.]?(\d\d))?)?"
    r"(?:[T :]\s*(\d\d?)[:.]?(\d\d)(?:[:.]?(\d\d)(?:[.,]\d+)?)?\s*([ap]m)?\s*(Z|[-+][\d:]+)?)?",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"([-+])(0\d|1[0-4]):?([0-5]\d)?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST_PHOTOGRAPH = 1826
# Where clocks start when they were never set. They tick on, so the whole day is suspect.
_RESET_DAYS = {
    date(1899, 12, 30),
    date(1904, 1, 1),
    date(1969, 12, 31),
    date(1970, 1, 1),
    date(1979, 12, 31),
    date(1980, 1, 1),
    date(2000, 1, 1),
}
_ANDROID_DEFAULT = datetime(2002, 12, 8, 12)
_QUARTER_HOUR = timedelta(minutes=15)


def parse_stamp(text: str, offset: str = "") -> Stamp | None:
    """None unless the text is a time at which a photo can have been taken."""
    if not (parts := _TIME.fullmatch(text.strip())):
        return None
    year, month, day, hour, minute, second, half, zone = parts.groups()
    try:
        time = datetime(int(year), int(month or 1), int(day or 1))
        if hour is None:
            stamp = Stamp(time.replace(hour=12), day_only=True)
            # "1980" alone is a person's estimate, which no unset clock writes.
            return plausible(stamp) if day else _in_range(stamp)
        # Some phones write the hour after midnight as 24.
        hours = 0 if hour == "24" else hour_of_day(int(hour), half)
        time = time.replace(hour=hours, minute=int(minute), second=int(second or 0))
    except ValueError:
        return None
    if zone in ("Z", "z"):
        return plausible(Stamp(time.replace(tzinfo=UTC), universal=True))
    return plausible(Stamp(time.replace(tzinfo=_fixed_zone(zone or offset))))


def hour_of_day(hour: int, half: str | None) -> int:
    if not half or hour > 12:
        return hour
    return hour % 12 + (12 if half.lower().startswith("p") else 0)


def stamp_from_epoch(seconds: float) -> Stamp | None:
    with suppress(ValueError, OverflowError):
        return plausible(Stamp(_EPOCH + timedelta(seconds=int(seconds)), universal=True))
    return None


def plausible(stamp: Stamp) -> Stamp | None:
    time = stamp.time.replace(tzinfo=None)
    # Later cameras start at New Year of their own year. Before there were digital cameras,
    # that is how a scan's owner says "some time in 1985".
    unset = time.year > 1995 and time == datetime(time.year, 1, 1)
    if unset or time == _ANDROID_DEFAULT or time.date() in _RESET_DAYS:
        return None
    return _in_range(stamp)


def _in_range(stamp: Stamp) -> Stamp | None:
    time = stamp.time.replace(tzinfo=None)
    in_range = time.year >= _FIRST_PHOTOGRAPH and time < datetime.now() + timedelta(days=2)
    return stamp if in_range else None


def choose_time(
    ranked: Sequence[tuple[DateSource, Stamp | None]], position: tuple[float, float] | None
) -> Taken | None:
    """The first time in `ranked`, completed by any later one that agrees with it."""
    stamps = [(source, stamp) for source, stamp in ranked if stamp]
    if not stamps:
        return None
    source, best = stamps[0]
    others = [stamp for origin, stamp in stamps[1:] if origin != "file" and not stamp.day_only]
    time = best.time
    if best.day_only:
        for other in others:
            if (exact := _on_the_clock(other, others, position)).date() == time.date():
                return _taken(exact, source, weak=False)
    elif time.tzinfo is None:
        same = (other.time for other in others if not other.universal and other.time.tzinfo)
        time = next((aware for aware in same if aware.replace(tzinfo=None) == time), time)
    else:
        time = _on_the_clock(best, others, position)
    return _taken(time, source, weak=best.day_only or source == "file")


def _on_the_clock(
    stamp: Stamp, others: Sequence[Stamp], position: tuple[float, float] | None
) -> datetime:
    """Put a universal time on the local clock, by the best evidence there is."""
    if not stamp.universal:
        return stamp.time
    for other in others:
        # A local time that lies a whole number of quarter hours away reveals the offset.
        gap = other.time.replace(tzinfo=UTC) - stamp.time
        offset = round(gap / _QUARTER_HOUR) * _QUARTER_HOUR
        if not other.universal and abs(offset) <= timedelta(hours=14):
            if gap == timedelta(0):
                return other.time
            if abs(gap - offset) <= timedelta(seconds=5):
                return stamp.time.astimezone(timezone(offset))
    with suppress(OSError, OverflowError, ValueError):  # Windows knows no zone before 1970.
        return stamp.time.astimezone(_zone_at(position))
    return stamp.time


def _zone_at(position: tuple[float, float] | None) -> tzinfo | None:
    """None stands for this computer's zone."""
    if position:
        import tzfpy  # Needed only for the few photos that have no local time.

        with suppress(ZoneInfoNotFoundError, ValueError):
            return ZoneInfo(tzfpy.get_tz(position[1], position[0]))
    return None


def _fixed_zone(text: str) -> timezone | None:
    if not (parts := _OFFSET.fullmatch(text)):
        return None
    offset = timedelta(hours=int(parts[2]), minutes=int(parts[3] or 0))
    return timezone(-offset if parts[1] == "-" else offset)


def _taken(time: datetime, source: DateSource, *, weak: bool) -> Taken:
    offset = time.utcoffset()
    minutes = None if offset is None or weak else round(offset.total_seconds() / 60)
    return Taken(time.replace(tzinfo=None), minutes, source, weak)
