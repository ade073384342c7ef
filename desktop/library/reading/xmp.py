"""XMP, in a photo or in a sidecar: what Lightroom, digiKam, darktable and others record."""

import re
from collections import defaultdict
from xml.etree import ElementTree

from desktop.library.reading.dates import parse_stamp
from desktop.library.reading.record import (
    BadSidecar,
    Record,
    Stamp,
    degrees,
    distinct,
    first_caption,
    valid_position,
)

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_REGIONS = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_PERSON = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}PersonInImage"
_WINDOWS_PERSON = "{http://ns.microsoft.com/photo/1.2/t/Region#}PersonDisplayName"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_COORDINATE = re.compile(r"[-+]?\d{1,3}(?:\.\d+)?")


def read_xmp(packet: bytes) -> Record:
    """Raises `BadSidecar`. The parser fetches nothing, and limits how far entities expand."""
    try:
        root = ElementTree.fromstring(packet)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise BadSidecar(f"not valid XMP ({error})") from error
    # Only the photo's own properties: a history or a pantry nests those of other documents.
    own = [node for rdf in root.iter(_RDF + "RDF") for node in rdf]
    values = _properties(own)
    regions = [
        _properties(list(item.iter()))
        for node in own
        for holder in node
        if holder.tag.endswith(("}Regions", "}RegionInfo"))
        for item in holder.iter(_RDF + "li")
    ]
    return Record(
        taken=_stamp(values[_EXIF + "DateTimeOriginal"] + values[_PHOTOSHOP + "DateCreated"]),
        digitised=_stamp(values[_XMP + "CreateDate"] + values[_EXIF + "DateTimeDigitized"]),
        satellite_time=_stamp([f"{time.rstrip('Z')}Z" for time in values[_EXIF + "GPSTimeStamp"]]),
        position=valid_position(_coordinate(values, "Latitude"), _coordinate(values, "Longitude")),
        caption=first_caption(values[_DC + "description"]),
        title=first_caption(values[_DC + "title"] + values[_PHOTOSHOP + "Headline"]),
        keywords=distinct(values[_DC + "subject"]),
        people=distinct(values[_PERSON] + [name for area in regions for name in _faces(area)]),
        rating=_rating(values[_XMP + "Rating"]),
        screenshot="Screenshot" in values[_EXIF + "UserComment"],
    )


def _properties(nodes: list[ElementTree.Element]) -> defaultdict[str, list[str]]:
    """RDF lets a property be an attribute, an element, or a list of items. All become lists."""
    values = defaultdict(list)
    for node in nodes:
        for name, value in node.attrib.items():
            values[name].append(value.strip())
        for child in node:
            items = list(child.iter(_RDF + "li")) or [child]
            items.sort(key=lambda item: item.get(_LANGUAGE) != "x-default")
            values[child.tag] += [item.text.strip() for item in items if item.text]
    return values


def _faces(region: defaultdict[str, list[str]]) -> list[str]:
    # Regions also mark pets, barcodes and the focus point.
    is_face = region[_REGIONS + "Type"] in ([], ["Face"])
    return region[_WINDOWS_PERSON] + (region[_REGIONS + "Name"] if is_face else [])


def _stamp(texts: list[str]) -> Stamp | None:
    return next(filter(None, map(parse_stamp, texts)), None)


def _coordinate(values: defaultdict[str, list[str]], axis: str) -> float:
    """From "48,51.5N", "48,51,30N" or a number. Apple Photos gives its hemisphere separately."""
    texts, hemispheres = values[f"{_EXIF}GPS{axis}"], values[f"{_EXIF}GPS{axis}Ref"]
    if not texts or not (parts := _COORDINATE.findall(texts[0])):
        return float("nan")
    last = texts[0][-1]
    return degrees(map(float, parts), last if last.isalpha() else "".join(hemispheres))


def _rating(texts: list[str]) -> int | None:
    """0 is kept: in a sidecar it takes back the stars that the photo still carries."""
    stars = re.fullmatch(r"(-1|[0-5])(\.\d*)?", texts[0]) if texts else None
    return int(stars[1]) if stars else None
