"""Makes test photos, with the metadata that cameras and photo apps write."""

import os
import zlib
from datetime import datetime
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
from PIL import ExifTags, Image, PngImagePlugin

import engine.photo  # noqa: F401  Registers HEIC with Pillow.

Tag, Gps = ExifTags.Base, ExifTags.GPS


def picture(seed=0, size=(96, 64)):
    """Sharp blocks of colour. One seed gives one scene at any size; two seeds look unalike."""
    blocks = np.random.default_rng(seed).integers(0, 256, (8, 12, 3), dtype=np.uint8)
    return Image.fromarray(blocks).resize(size, Image.Resampling.NEAREST)


def make_photo(
    path,
    taken=None,
    *,
    seed=None,
    size=(96, 64),
    image=None,
    offset=None,
    position=None,
    orientation=None,
    camera=None,
    caption=None,
    keywords=(),
    people=(),
    rating=None,
    modified=None,
    tags=None,
    **save_options,
):
    """Write a photo in the format of its suffix, making its folder, and return its Path.

    `taken` and `modified` are datetimes or ISO text, `offset` is like "+02:00", `position` is
    (lat, lon), and `tags` are more EXIF tags. The scene comes from `seed`, by default from the
    folder's name, the file's name and `taken`, so that two photos are not duplicates by accident.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    taken = _as_time(taken)
    if seed is None:
        seed = zlib.crc32(os.fsencode(f"{path.parent.name}/{path.name}{taken}"))
    exif = Image.Exif()
    details = {
        Tag.DateTimeOriginal: taken and taken.strftime("%Y:%m:%d %H:%M:%S"),
        Tag.OffsetTimeOriginal: offset,
        **(tags or {}),
    }
    if details := {tag: value for tag, value in details.items() if value is not None}:
        exif[ExifTags.IFD.Exif] = details
    if position:
        exif[ExifTags.IFD.GPSInfo] = _gps(*position)
    if orientation:
        exif[Tag.Orientation] = orientation
    if camera:
        exif[Tag.Model] = camera
    if len(exif):
        save_options.setdefault("exif", exif.tobytes())
    if caption or keywords or people or rating is not None:
        save_options["xmp"] = xmp(caption=caption, keywords=keywords, people=people, rating=rating)
        if path.suffix.lower() == ".png":
            save_options["pnginfo"] = PngImagePlugin.PngInfo()
            save_options["pnginfo"].add_itxt("XML:com.adobe.xmp", save_options["xmp"])
    (image or picture(seed, size)).save(path, **save_options)
    if modified:
        os.utime(path, (_as_time(modified).timestamp(),) * 2)
    return path


def xmp(*, taken=None, caption=None, keywords=(), people=(), rating=None, more=""):
    """An XMP packet, to embed or to write as a sidecar. `more` is further property elements."""
    body = more
    if taken:
        body += f"<exif:DateTimeOriginal>{taken}</exif:DateTimeOriginal>"
    if caption:
        body += f"<dc:description><rdf:Alt>{_items([caption])}</rdf:Alt></dc:description>"
    if keywords:
        body += f"<dc:subject><rdf:Bag>{_items(keywords)}</rdf:Bag></dc:subject>"
    if people:
        body += f"<ext:PersonInImage><rdf:Bag>{_items(people)}</rdf:Bag></ext:PersonInImage>"
    if rating is not None:
        body += f"<xmp:Rating>{rating}</xmp:Rating>"
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">\n'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n'
        '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"\n'
        ' xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"\n'
        ' xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">\n'
        f"{body}\n</rdf:Description></rdf:RDF></x:xmpmeta>\n"
    ).encode()


def add_segment(path, marker, content):
    """Insert a header segment in a JPEG and leave its pixels alone, as a tagging program does."""
    data = path.read_bytes()
    length = (len(content) + 2).to_bytes(2, "big")
    path.write_bytes(data[:2] + bytes([0xFF, marker]) + length + content + data[2:])


def retag(path, **properties):
    """Rate or tag a JPEG that has no XMP yet, in place. Takes the keywords of `xmp`."""
    add_segment(path, 0xE1, b"http://ns.adobe.com/xap/1.0/\0" + xmp(**properties))


def _items(texts):
    return "".join(f"<rdf:li>{escape(text)}</rdf:li>" for text in texts)


def _as_time(value):
    return datetime.fromisoformat(value) if isinstance(value, str) else value


def _gps(lat, lon):
    def sexagesimal(degrees):
        minutes, seconds = divmod(round(abs(degrees) * 3600, 3), 60)
        return (*divmod(minutes, 60), round(seconds, 3))

    return {
        Gps.GPSLatitudeRef: "N" if lat >= 0 else "S",
        Gps.GPSLatitude: sexagesimal(lat),
        Gps.GPSLongitudeRef: "E" if lon >= 0 else "W",
        Gps.GPSLongitude: sexagesimal(lon),
    }
