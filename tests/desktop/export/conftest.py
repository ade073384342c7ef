from datetime import datetime, timedelta

import pytest

from desktop.library import Library
from engine.story import Telling
from tests.pictures import make_photo

OUTINGS = {
    "Rome": (datetime(2023, 8, 10, 9), (41.9, 12.48)),
    "Paris": (datetime(2024, 4, 2, 14), (48.86, 2.35)),
}


@pytest.fixture
def photos(tmp_path):
    """Two outings. The second photo of each lies on its side, with a flag that turns it."""
    for name, (start, position) in OUTINGS.items():
        for n in range(5):
            make_photo(
                tmp_path / "photos" / name / f"{n}.jpg",
                start + timedelta(minutes=5 * n),
                position=position,
                size=(720, 480),
                camera="Private Camera",
                orientation=6 if n == 1 else None,
            )
    return tmp_path / "photos"


@pytest.fixture
def library(photos, library_home):
    """Each outing has a story, such as "Day in Rome" with "Rome sentence 0." and so on."""
    with Library.open(library_home) as library:
        library.scan([photos])
        for event in library.events.timeline():
            (stream,) = library.streams.of_event(event.id)
            name = event.folder_name
            telling = Telling(
                f"Day in {name}", "a walk", tuple(f"{name} sentence {n}." for n in range(5))
            )
            library.stories.save(stream.id, telling, stream.photo_ids, str(photos.parent / "mine"))
        yield library


@pytest.fixture
def rome(library):
    return library.stories.get(library.stories.ids()[0])


@pytest.fixture
def out(tmp_path):
    (folder := tmp_path / "out").mkdir()
    return folder
