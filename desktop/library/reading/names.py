"""What a file's name says: when it was taken, and whether it is a screenshot."""

import re
from datetime import UTC, datetime
from pathlib import Path

from desktop.library.reading.dates import hour_of_day, plausible, stamp_from_epoch
from desktop.library.reading.record import Stamp

_CLOCK = (
    r"(?P<hour>\d\d|\d(?=\D))(?P<gap>[-_.:h ]?)(?P<minute>\d\d)(?:(?P=gap)|m)(?P<second>\d\d)"
    r"(?:\d{3})?(?!\d)(?:\s?(?P<half>[ap])\.?m\b)?"
)
# The year comes first, so that nothing is guessed. Between the day and the time, macOS and
# WhatsApp put a word or two in the user's language: "at", "um", "a las".
_YEAR_FIRST = re.compile(
    r"(?<!\d)(?P<year>(?:18|19|20)\d\d)(?P<dash>[-_. ]?)(?P<month>\d\d)(?P=dash)(?P<day>\d\d)"
    rf"(?:(?:[-_ t.]{{0,3}}|(?: [^\d ]{{1,6}}){{1,2}} ){_CLOCK}|(?!\d))"
)
_TELEGRAM_EXPORT = re.compile(rf"@(?P<day>\d\d)-(?P<month>\d\d)-(?P<year>\d{{4}})_{_CLOCK}")
# Facebook, WeChat and others count milliseconds since 1970.
_MILLISECONDS = re.compile(r"(?:fb_img_|mmexport|wx_camera_|img_)?(1[2-9]\d{8})\d{3}")
# Downloads are often named by a hash or a UUID, in which eight digits can pass for a day.
_RANDOM = re.compile(r"(?=[\d-]*[a-f])[\da-f-]{24,}|\d+_\d{9,}_.*")
_ONEDRIVE = re.compile(r"(?<!\d)\d{8}_\d{9}_ios")
_SCREENSHOT = re.compile(
    r"screen[-_ ]?(shot|cap)|bildschirmfoto|capture d.(é|e\u0301?)cran|captura de (pantalla|tela)"
    r"|schermata|schermafbeelding|skärmavbild|zrzut ekranu|снимок экрана|スクリーンショット"
    r"|屏幕截图|截屏|스크린샷|cleanshot"
)


def stamp_from_name(stem: str) -> Stamp | None:
    """`stem` is in lower case."""
    if since_epoch := _MILLISECONDS.fullmatch(stem):
        return stamp_from_epoch(int(since_epoch[1]))
    parts = _TELEGRAM_EXPORT.search(stem) or _YEAR_FIRST.search(stem)
    if not parts or (_RANDOM.fullmatch(stem) and not from_onedrive(stem)):
        return None
    try:
        day = datetime(int(parts["year"]), int(parts["month"]), int(parts["day"]), 12)
    except ValueError:
        return None
    hour = hour_of_day(int(parts["hour"] or 24), parts["half"])
    if hour > 23 or int(parts["minute"]) > 59 or int(parts["second"]) > 59:
        return plausible(Stamp(day, day_only=True))
    time = day.replace(hour=hour, minute=int(parts["minute"]), second=int(parts["second"]))
    if stem.startswith("pxl_") or from_onedrive(stem):  # Pixel phones and OneDrive use UTC.
        return plausible(Stamp(time.replace(tzinfo=UTC), universal=True))
    return plausible(Stamp(time))


def from_onedrive(stem: str) -> bool:
    """Named by OneDrive's camera upload on an iPhone. `stem` is in lower case."""
    return bool(_ONEDRIVE.search(stem))


def named_as_screenshot(path: Path) -> bool:
    name = path.name.lower()
    return bool(
        _SCREENSHOT.search(name)
        or path.parent.name.lower() == "screenshots"
        # An iPhone numbers screenshots along with its photos, but saves only them as PNG.
        or re.fullmatch(r"img_e?\d{4}\.png", name)
    )
