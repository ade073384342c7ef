import csv
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from desktop.library.grouping import Capture, choose_streams, split_events
from desktop.library.grouping.capture import in_order
from engine.runtime import Runtime
from engine.story import Shot

pytestmark = pytest.mark.real_models

ROME = "2024-08-10_rome-walk"
NOT_ONE_OUTING = {
    "2015-06-12_yosemite-hike": [1, 6],  # the first photo is 240 km from the trail
    "2018-12-04_hokkaido": [3, 3],  # two days
}


@pytest.fixture(scope="module")
def albums(shared_data):
    with (shared_data / "photos.csv").open(encoding="utf-8", newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["path"].startswith("albums/")]
    rows = [row for row in rows if "chopped" not in row["path"]]  # a truncated file
    embeddings = Runtime().embeddings([Shot(shared_data / row["path"]) for row in rows])
    albums = defaultdict(list)
    for index, (row, embedding) in enumerate(zip(rows, embeddings, strict=True)):
        taken = datetime.strptime(row["taken"], "%Y:%m:%d %H:%M:%S").replace(tzinfo=UTC)
        position = (float(row["lat"]), float(row["lon"])) if row["lat"] else None
        albums[row["event"]].append(Capture(index, taken.timestamp(), position, embedding))
    return albums


def test_each_album_is_one_event_with_a_stream(albums):
    for name, photos in albums.items():
        events = split_events(photos)
        assert [len(event) for event in events] == NOT_ONE_OUTING.get(name, [len(photos)]), name
        assert any(choose_streams(event) for event in events), name


@pytest.mark.parametrize("lost", [[], ["position"], ["embedding"], ["position", "embedding"]])
def test_the_rome_walk_stays_whole(albums, lost):
    photos = [replace(photo, **dict.fromkeys(lost)) for photo in albums[ROME]]
    assert split_events(photos) == [in_order(photos)]
