"""VIST as it is downloaded: sis/*.story-in-sequence.json, with photos or AREL's feature files."""

from collections import defaultdict
from pathlib import Path

from engine.errors import AlbumtaleError
from engine.photo.opening import PICTURE_SUFFIXES
from engine.recurrent.prose import tokenise
from engine.recurrent.storyteller import PHOTOS
from training.data.stories import Story, parsing, read_json

FEATURES_BACKBONE = "resnet152"
FEATURES_WIDTH = 2048


def recognises(data: Path) -> bool:
    return any(data.glob("sis/*.story-in-sequence.json"))


def read(data: Path, split: str, backbone: str) -> list[Story]:
    path = data / "sis" / f"{split}.story-in-sequence.json"
    stored, files = read_json(path), _find_files(data, split, backbone)
    with parsing(path, "a VIST story-in-sequence file"):
        albums = {str(album["id"]): album for album in stored["albums"]}
        told = defaultdict(list)
        for (annotation,) in stored["annotations"]:
            told[annotation["story_id"]].append(annotation)
        stories = []
        for story, parts in told.items():
            if len(parts) != PHOTOS:
                raise ValueError(f"story {story} has {len(parts)} sentences, not {PHOTOS}")
            parts.sort(key=lambda part: int(part["worker_arranged_photo_order"]))
            album = str(parts[0]["album_id"])
            photos = tuple(str(part["photo_flickr_id"]) for part in parts)
            facts = albums.get(album, {})
            stories.append(
                Story(
                    album,
                    photos,
                    tuple(files.get(photo) for photo in photos),
                    tuple(" ".join(part["text"].split()) for part in parts),
                    tokenise(facts.get("title") or ""),
                    facts.get("vist_label"),
                )
            )
    return stories


def _find_files(data: Path, split: str, backbone: str) -> dict[str, Path]:
    """By photo id. The archives unpack to folders of various names, so any will do."""
    features = data / "resnet_features" / "fc"
    if features.is_dir() and backbone == FEATURES_BACKBONE:
        return {path.stem: path for path in (features / split).glob("*.npy")}
    folders = [path for path in data.iterdir() if path.name != "resnet_features"]
    # Two levels are named outright, because `rglob` does not follow links to other disks.
    roots = {*folders, *(path for folder in folders for path in folder.glob("*") if path.is_dir())}
    found = (path for root in sorted(roots) for path in root.rglob("*"))
    photos = {path.stem: path for path in found if path.suffix.lower() in PICTURE_SUFFIXES}
    if not photos and features.is_dir():
        raise AlbumtaleError(
            f"{data} has only {FEATURES_BACKBONE} features, and {backbone} needs the photos."
        )
    if not photos:
        raise AlbumtaleError(f"{data} has no photos in images/, and no resnet_features/fc/.")
    return photos
