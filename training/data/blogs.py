"""The Disney and NYC blog sets: one JSON file of photos, each with the sentences around it."""

import os
import zlib
from collections import defaultdict
from pathlib import Path, PurePosixPath

from engine.errors import AlbumtaleError
from engine.recurrent.backbones import ConvNet, load_backbone
from engine.recurrent.prose import tokenise
from engine.recurrent.storyteller import PHOTOS
from training.data.features import Extractor
from training.data.stories import Story, parsing, read_json

LABELLER = "vgg16"


def read(path: Path, split: str, extractor: Extractor) -> list[Story]:
    """Posts are split 80:10:10, and cut into runs of five photos. Shorter runs are dropped."""
    posts = _read_posts(path)
    names = sorted(posts, key=lambda name: (zlib.crc32(name.encode()), name))
    tenth = max(1, len(names) // 10)
    names = {"test": names[:tenth], "val": names[tenth : 2 * tenth], "train": names[2 * tenth :]}[
        split
    ]
    chosen = _choose([entry for name in names for entry in posts[name]], extractor)
    stories = []
    for name in names:
        pairs = [
            (photo, chosen[photo, text]) for photo, text in posts[name] if (photo, text) in chosen
        ]
        for start in range(0, len(pairs) - PHOTOS + 1, PHOTOS):
            photos, sentences = zip(*pairs[start : start + PHOTOS], strict=True)
            stories.append(Story(f"{name}#{start}", tuple(map(str, photos)), photos, sentences))
    return stories


Entry = tuple[Path, tuple[str, ...]]  # a photo and its sentences


def _read_posts(path: Path) -> dict[str, list[Entry]]:
    stored, posts = read_json(path), defaultdict(list)
    with parsing(path, "a blog dataset"):
        for image in stored["images"]:
            sentences = tuple(s["raw"] for s in image["sentences"] if s["raw"].strip())
            if sentences and (photo := _find(path.parent, image["filename"])):
                posts[image["docpath"]].append((photo, sentences))
    if not posts:
        raise AlbumtaleError(f"None of the photos that {path} names is in {path.parent}.")
    return {name: entries for name, entries in posts.items() if len(entries) >= PHOTOS}


def _find(folder: Path, filename: str) -> Path | None:
    """The file names are paths on the authors' machine: take the longest ending that is here."""
    parts = [part for part in PurePosixPath(filename).parts if part not in ("/", "..")]
    endings = (folder.joinpath(*parts[start:]) for start in range(len(parts)))
    return next((path for path in endings if os.path.isfile(path)), None)


def _choose(entries: list[Entry], extractor: Extractor) -> dict[Entry, str]:
    """For each photo, the sentence nearest to VGG's three likeliest labels for it."""
    vgg = load_backbone(LABELLER, extractor.runtime)
    assert isinstance(vgg, ConvNet)
    features = extractor.photos([photo for photo, _ in entries], vgg)
    labels = {photo: " ".join(vgg.labels(feature, 3)) for photo, feature in features.items()}
    vectors = extractor.texts([*labels.values(), *(text for _, texts in entries for text in texts)])
    return {
        (photo, texts): tokenise(max(texts, key=lambda t: vectors[t] @ vectors[labels[photo]]))
        for photo, texts in entries
        if photo in labels
    }
