"""Dates, counts and sizes as people say them."""

from datetime import date, datetime, time


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def day(when: date) -> str:
    return f"{when.day} {when:%B} {when.year}"


def days(start: date | None, end: date | None) -> str:
    """A range of days with nothing said twice: 10–12 August 2024. Empty when there is none."""
    if start is None or end is None:
        return ""
    if start.year != end.year:
        return f"{day(start)} – {day(end)}"
    if start.month != end.month:
        return f"{start.day} {start:%B} – {day(end)}"
    return day(end) if start.day == end.day else f"{start.day}–{day(end)}"


def time_of_week(start: datetime, end: datetime) -> str:
    """Such as "Sunday afternoon". Only the day where the hours are unknown, or fill it."""
    hours = (end - start).total_seconds() / 3600
    if hours > 24:
        return days(start, end)
    if hours > 7 or start.time() == end.time() in (time(0), time(12)):
        return f"{start:%A}"
    middle = (start + (end - start) / 2).hour
    parts = {5: "night", 12: "morning", 18: "afternoon", 22: "evening", 24: "night"}
    return f"{start:%A} {next(name for before, name in parts.items() if middle < before)}"


def moment(when: datetime) -> str:
    return f"{day(when)}, {when:%H:%M}"


def time_left(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 1:
        return "under a minute left"
    if minutes < 90:
        return f"about {count(minutes, 'minute')} left"
    return f"about {round(minutes / 60)} hours left"


def size(number_of_bytes: int) -> str:
    gigabytes = number_of_bytes / 1e9
    return f"{gigabytes:.1f} GB" if gigabytes >= 0.95 else f"{number_of_bytes / 1e6:.0f} MB"


def dotted(*parts: str | None) -> str:
    return "  ·  ".join(part for part in parts if part)
