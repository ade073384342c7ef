"""Writing a study: a page for readers, and a key that they must not see."""

import base64
import io
import json
import random
import secrets
from dataclasses import dataclass
from pathlib import Path

import jinja2

from engine.errors import AlbumtaleError
from engine.files import replacing
from engine.photo import load_photo
from training.data.stories import parsing, read_json

PAGE, KEY = "study.html", "key.json"
MAX_PAIRS = 500
QUESTIONS = {
    "pairwise": {
        "relevance": "Which story is truer to the photos?",
        "expressiveness": "Which is more concrete and coherent, and reads more like a person's?",
        "topic consistency": "Which keeps better to the occasion and its mood?",
    },
    "turing": {"human": "Which story was written by a person?"},
}

Stream = tuple[Path, ...]


@dataclass(frozen=True)
class Pair:
    photos: Stream
    a: list[str]
    b: list[str]
    first_is: str  # "A" or "B"


def read_stories(path: Path) -> dict[Stream, list[str]]:
    """A JSON list of what `tell --json` prints. Relative paths start at the file's folder."""
    stories: dict[Stream, list[str]] = {}
    with parsing(path, "a list of stories with photos and sentences"):
        for number, story in enumerate(read_json(path), 1):
            photos = tuple((path.parent / photo).resolve() for photo in story["photos"])
            if not isinstance(story["sentences"], list) or len(story["sentences"]) != len(photos):
                raise ValueError(f"story {number} does not have one sentence for each photo")
            if photos in stories:
                raise ValueError(f"story {number} has the photos of an earlier one")
            stories[photos] = [sentence.strip() for sentence in story["sentences"]]
    return stories


def blind_pairs(first: Path, second: Path, seed: int) -> list[Pair]:
    """The streams that both files tell, shuffled, with each file on the left in half of them."""
    ours, theirs = read_stories(first), read_stories(second)
    streams = [stream for stream in ours if stream in theirs]
    if not 1 <= len(streams) <= MAX_PAIRS:
        raise AlbumtaleError(
            f"A study takes 1 to {MAX_PAIRS} pairs of stories about the same photos, "
            f"and these files have {len(streams)}."
        )
    rng = random.Random(seed)
    rng.shuffle(streams)
    pairs = [
        Pair(s, ours[s], theirs[s], "A") if i % 2 else Pair(s, theirs[s], ours[s], "B")
        for i, s in enumerate(streams)
    ]
    rng.shuffle(pairs)
    return pairs


def write_study(first: Path, second: Path, out: Path, kind: str, seed: int) -> int:
    """Returns the number of pairs. Titles are left out, since people's stories have none."""
    if (out / KEY).exists() or (out / PAGE).exists():
        raise AlbumtaleError(f"{out} holds a study already: name another folder.")
    pairs, name = blind_pairs(first, second, seed), secrets.token_hex(4)
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("training.comparison", "."), autoescape=True
    )
    page = pages.get_template("study.html.jinja").stream(
        name=name, pairs=pairs, questions=QUESTIONS[kind], picture=_picture
    )
    out.mkdir(parents=True, exist_ok=True)
    with replacing(out / PAGE) as path:
        page.dump(str(path), encoding="utf-8")
    key = {"study": name, "kind": kind, "first": first.name, "second": second.name}
    with replacing(out / KEY) as path:
        path.write_text(json.dumps(key | {"first_is": [pair.first_is for pair in pairs]}))
    return len(pairs)


def _picture(path: Path) -> str:
    jpeg = io.BytesIO()
    load_photo(path, 512).save(jpeg, "JPEG", quality=80, exif=b"", comment=b"")
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()
