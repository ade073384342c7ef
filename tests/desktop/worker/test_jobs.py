from itertools import pairwise

import pytest

from desktop.library import Library
from desktop.worker.folder_names import meaning
from desktop.worker.jobs import embed_photos, write_missing, write_story
from desktop.worker.messages import WriteMissing, WriteStory
from engine.nets.session import Session
from engine.runtime import Runtime
from engine.story import Telling
from engine.writers import load_writer


class Numbering:
    """A writer whose every take can be told from the last."""

    takes = 0

    def write(self, request, on_draft):
        self.takes += 1
        self.request = request
        lines = (request.keep.get(i, f"take {self.takes}") for i in range(len(request.shots)))
        return Telling(request.keep_title or f"title {self.takes}", "", tuple(lines))


@pytest.fixture
def library(tiny_models, outing, library_home):
    with Library.open(library_home) as library:
        library.scan([outing])
        yield library


def test_rewriting_spares_the_users_words(library):
    runtime, writer, (stream,) = Runtime(), Numbering(), library.streams.unwritten()
    photos = library.streams.get(stream).photo_ids

    def write(**options):
        story = library.stories.get(
            write_story(library, runtime, writer, WriteStory(stream, **options))
        )
        return [story.title, *(line.text for line in story.sentences[:3])]

    write()
    assert writer.request.hint == "harbour walk"
    library.stories.edit(stream, sentences={photos[0]: "mine"})
    assert write() == ["title 2", "mine", "take 2", "take 2"]
    assert {"mine", "take 1"} == set(writer.request.read)
    assert write(only_photo=photos[1]) == ["title 2", "mine", "take 3", "take 2"]
    assert write(only_photo=photos[0], replace_own=True) == [
        "title 2",
        "take 4",
        "take 3",
        "take 2",
    ]


def test_a_batch_can_be_stopped_between_any_two_passes(library, tiny_models, monkeypatch):
    runtime, (stream,) = Runtime(), library.streams.unwritten()
    streams = [stream, library.streams.create(library.streams.get(stream).photo_ids[:2])]
    writer, job = load_writer(str(tiny_models), runtime), WriteMissing(tuple(streams))
    log, extend = [], Session.extend
    monkeypatch.setattr(Session, "extend", lambda s, asks: log.append(len(asks)) or extend(s, asks))

    def stop_after_a_pass():
        if log:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        write_missing(library, runtime, writer, job, stop_after_a_pass)
    assert log == [2] and not library.stories.ids()
    assert write_missing(library, runtime, writer, job, lambda: log.append("step")) == streams
    assert all("step" in pair for pair in pairwise(log))
    assert write_missing(library, runtime, writer, job, lambda: None) == []


def test_another_encoder_means_embedding_again(library):
    runtime = Runtime()
    assert [embed_photos(library, runtime, lambda *_: None) for _ in range(2)] == [6, 0]
    runtime.encoder.fingerprint = "other"
    assert embed_photos(library, runtime, lambda *_: None) == 6


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("2024-08-10_rome-walk", "rome walk"),
        ("Lisboa 2019", "Lisboa"),
        ("Anna's 6th birthday", "Anna's 6th birthday"),
        *((name, "") for name in ("100CANON", "Photos from 2019", "2019-05", "trip", "stuff")),
        *((name, "") for name in ("May 2019", "iPhone backup 2021")),
    ],
)
def test_folder_names(name, hint):
    assert meaning(name) == hint
