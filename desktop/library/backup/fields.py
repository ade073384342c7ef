"""The fields of a backup's records, and their types."""

from typing import Any

Document = dict[str, Any]
Fields = dict[str, type | tuple[type, ...]]

_TEXT, _WHOLE = (str, type(None)), (int, type(None))

PHOTO: Fields = {
    "favourite": int,
    "hint": str,
    "own_time": (float, *_WHOLE),
    "own_place": _TEXT,
    "look": _WHOLE,
}
WORDS: Fields = {"arranged": int, "title": str, "own_title": int, "topic": str, "writer": str}
STORY: Fields = {
    **dict.fromkeys(("selection", "touched", "told", "dismissed", "approved"), int),
    **WORDS,
    "uid": str,
    "hint": str,
}
VERSION: Fields = {**WORDS, "saved": (int, float), "change": str}
VERSION_LINE: Fields = {"photo_id": int, "position": _WHOLE, "text": str, "own": int}
LINE: Fields = {**VERSION_LINE, "chosen": int}
EVENT: Fields = {"name": _TEXT, "favourite": int}
TRIP: Fields = {"name": _TEXT, "hint": str, "anchor_id": _WHOLE}
RULE: Fields = {"photo_id": _WHOLE, "folder": _TEXT, "first": _TEXT, "last": _TEXT}
CAUGHT: Fields = {"photo_id": int, "lifted": int}
FOLDER: Fields = {"path": str, "kind": str}
FOLDER_HINT: Fields = {"path": str, "hint": str}
SETTING: Fields = {"key": str, "value": str}


def pick(record: Document, fields: Fields) -> Document:
    """Only those fields, so that nothing else in a file can name a column."""
    for name, kind in fields.items():
        if not isinstance(record[name], kind):
            raise TypeError(f"{name} cannot be {record[name]!r:.40}")
    return {name: record[name] for name in fields}
