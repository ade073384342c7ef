"""EXIF: the camera's own record."""

import io
from dataclasses import dataclass
from typing import BinaryIO

from PIL.ExifTags import GPS, IFD, Base

from desktop.library.reading.dates import parse_stamp
from desktop.library.reading.record import (
    Record,
    Stamp,
    degrees,
    distinct,
    first_caption,
    tidy,
    valid_position,
)
from desktop.library.reading.tiff import Directory

_RATING = 0x4746


@dataclass(frozen=True, slots=True)
class Exif:
    main: Directory
    details: Directory
    gps: Directory

    @classmethod
    def from_file(cls, file: BinaryIO) -> "Exif":
        main = Directory.first(file)
        return cls(main, main.child(IFD.Exif), main.child(IFD.GPSInfo))

    @classmethod
    def from_bytes(cls, data: bytes | None) -> "Exif":
        return cls.from_file(io.BytesIO((data or b"").removeprefix(b"Exif\0\0")))

    def camera(self) -> str | None:
        """As people say it: "Nikon D70", not "NIKON CORPORATION NIKON D70"."""
        brand = tidy(self.main.text(Base.Make)).partition(" ")[0]
        model = tidy(self.main.text(Base.Model))
        return (model if brand.lower() in model.lower() else f"{brand} {model}".strip()) or None

    def exposure(self) -> str:
        """The settings of the exposure, or nothing if no camera made this picture."""
        tags = (Base.ExposureTime, Base.FNumber, Base.ISOSpeedRatings, Base.FocalLength)
        return " ".join(f"{number:.3g}" for tag in tags for number in self.details.numbers(tag)[:1])

    def fraction_of_second(self) -> str:
        return self.details.text(Base.SubsecTimeOriginal).rstrip("0")

    def record(self) -> Record:
        main, details = self.main, self.details
        comment = self._user_comment()
        rating = main.offsets(_RATING)
        return Record(
            # TIFF/EP, which older RAW formats follow, puts the time in the main directory.
            taken=self._stamp(details, Base.DateTimeOriginal, Base.OffsetTimeOriginal)
            or self._stamp(main, Base.DateTimeOriginal, Base.OffsetTimeOriginal),
            digitised=self._stamp(details, Base.DateTimeDigitized, Base.OffsetTimeDigitized),
            satellite_time=self._satellite_time(),
            saved=self._stamp(main, Base.DateTime, Base.OffsetTime),
            position=self._position(),
            # Windows copies its title to the description, without the letters that ASCII lacks.
            caption=first_caption(
                [
                    self._windows_text(Base.XPTitle),
                    main.text(Base.ImageDescription),
                    self._windows_text(Base.XPComment),
                ]
            ),
            keywords=distinct(self._windows_text(Base.XPKeywords).split(";")),
            rating=rating[0] if rating and 1 <= rating[0] <= 5 else None,
            screenshot=comment == b"Screenshot" or "screenshot" in main.text(Base.Software).lower(),
        )

    def _stamp(self, directory: Directory, time_tag: int, offset_tag: int) -> Stamp | None:
        return parse_stamp(directory.text(time_tag), self.details.text(offset_tag))

    def _satellite_time(self) -> Stamp | None:
        clock = ":".join(f"{part // 1:02.0f}" for part in self.gps.numbers(GPS.GPSTimeStamp)[:3])
        return parse_stamp(f"{self.gps.text(GPS.GPSDateStamp)} {clock}Z") if clock else None

    def _position(self) -> tuple[float, float] | None:
        lat, lon = self.gps.numbers(GPS.GPSLatitude), self.gps.numbers(GPS.GPSLongitude)
        if not (lat and lon):
            return None
        return valid_position(
            degrees(lat, self.gps.text(GPS.GPSLatitudeRef)),
            degrees(lon, self.gps.text(GPS.GPSLongitudeRef)),
        )

    def _windows_text(self, tag: int) -> str:
        return self.main.data(tag).decode("utf-16-le", errors="replace").partition("\0")[0]

    def _user_comment(self) -> bytes:
        # After eight bytes that name the encoding. Phones fill it with their own debug notes,
        # so it is never a caption.
        return self.details.data(Base.UserComment)[8:].rstrip(b"\0 ")
