"""A large made-up library: fifteen years of home life and trips, with a file for every photo.

The files and thumbnails are hard links to a few pictures, and their headers are made up instead of
read. From there on it is the product's own code that files, groups and stores them.
"""

import os
import shutil
import tempfile
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

import numpy as np
from filelock import FileLock
from PIL import Image

from desktop.library import Library, schema
from desktop.library.reading import Metadata, Taken, walk
from desktop.library.scanning.facts import Reading, facts_of, settle
from desktop.library.scanning.matching import file_under
from engine.story import Telling
from tests.pictures import picture

FINGERPRINT = "generated"
WIDTH = 768
LAST_DAY = datetime(2025, 12, 20)
HOME = (45.76, 4.84)
AWAY = [(41.89, 12.49), (38.72, -9.14), (48.86, 2.35), (35.68, 139.69), (40.71, -74.0)]
SUBJECTS = ["boats", "sunset", "cake", "snow", "market", "garden", "beach", "museum", "dog"]
_PICTURES = 48
_BATCH = 2000


def generated_library(photos: int, parent: Path | None = None) -> Path:
    """The home of a library of that many photos, with embeddings and half its stories written.

    It is made once under `parent`, by default the temporary folder, and reused after that.
    """
    folder = (parent or Path(tempfile.gettempdir())).resolve() / f"albumtale-generated-{photos}"
    marker, layout = folder / "complete", b"".join(step.read_bytes() for step in schema.STEPS)
    with FileLock(f"{folder}.lock"):
        if not marker.exists() or marker.read_bytes() != layout:
            shutil.rmtree(folder, ignore_errors=True)
            _generate(folder, photos)
            marker.write_bytes(layout)
    return folder / "library"


def _life(random):
    """Photos from the last day backwards: (time, position, number of the occasion)."""
    day, occasion = LAST_DAY, 0
    while True:
        on_trip = random.random() < 0.025
        place = AWAY[random.integers(len(AWAY))] if on_trip else HOME
        for _ in range(random.integers(3, 9) if on_trip else 1):
            day -= timedelta(days=1)
            for hour in (10, 18) if on_trip else random.choice([9, 14, 19], 1):
                occasion += 1
                outing = on_trip or random.random() < 0.4
                time = day + timedelta(hours=int(hour))
                spot = place + random.normal(0, 0.02, 2)
                for _ in range(random.integers(8, 48) if outing else random.integers(1, 4)):
                    time += timedelta(seconds=int(random.lognormal(4, 1.2)) + 1)
                    yield time, tuple((spot + random.normal(0, 0.001, 2)).tolist()), occasion


def _generate(folder, count):
    random = np.random.default_rng(0)
    root, sources = folder / "Pictures", folder / "sources"
    sources.mkdir(parents=True)
    for seed in range(_PICTURES):
        size = (512, 384) if seed % 4 else (384, 512)
        smooth = picture(seed, (12, 8)).resize(size, Image.Resampling.BICUBIC)
        # Two files, since a new link to a photo would make it look changed.
        for name in (f"{seed}.jpg", f"{seed}-thumbnail.jpg"):
            smooth.save(sources / name, quality=85)
    plan, folders = {}, set()
    for number, (time, position, occasion) in enumerate(islice(_life(random), count)):
        path = f"{root}{os.sep}{time:%Y}{os.sep}{time:%m-%d}{os.sep}IMG_{number:06}.jpg"
        if (parent := os.path.dirname(path)) not in folders:
            os.makedirs(parent)
            folders.add(parent)
        os.link(sources / f"{number % _PICTURES}.jpg", path)
        plan[path] = (number, time, position, occasion)

    with Library.open(folder / "library") as library:
        library.folders.add(root)
        files = walk(root)
        while batch := [(file, *plan[str(file.path)]) for file in islice(files, _BATCH)]:
            _add(library, batch, sources, random)
        library.events.regroup()
        with library.together():
            for stream_id in library.streams.unwritten()[::2]:
                photo_ids = library.streams.get(stream_id).photo_ids
                title, *things = random.choice(SUBJECTS, 1 + len(photo_ids))
                sentences = tuple(f"We stopped a while to look at the {it}." for it in things)
                telling = Telling(f"A day of {title}", "outing", sentences)
                library.stories.save(stream_id, telling, photo_ids, "narrator")


def _add(library, batch, sources, random):
    store, photo_ids = library._store, []
    with store.writing():
        for file, number, time, (lat, lon), _ in batch:
            name = f"{number:032x}"
            size = (4032, 3024) if number % 4 else (3024, 4032)
            taken = Taken(time, 60, "exif")
            metadata = Metadata(*size, name, name, 10, capture=name, taken=taken, lat=lat, lon=lon)
            facts = facts_of(file.path, metadata)
            reading = Reading(os.fsencode(file.path), file.stamp, metadata, facts)
            photo_ids += file_under(store, reading, None)
        settle(store, photo_ids)
        store.run_many(
            "UPDATE photos SET sharpness = ?, look = ? WHERE id = ?",
            [(random.uniform(0.3, 0.7), photo_id, photo_id) for photo_id in photo_ids],
        )
        scenes = {entry[4]: random.standard_normal(WIDTH, np.float32) for entry in batch}
        vectors = 0.5 * random.standard_normal((len(batch), WIDTH), np.float32)
        vectors += 0.35 * np.array([scenes[entry[4]] for entry in batch]) + 0.8
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        library.embeddings.store(photo_ids, vectors, FINGERPRINT)
    for photo, entry in zip(library.photos.by_ids(photo_ids), batch, strict=True):
        photo.thumbnail.parent.mkdir(exist_ok=True)
        os.link(sources / f"{entry[1] % _PICTURES}-thumbnail.jpg", photo.thumbnail)
