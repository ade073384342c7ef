"""The real worker process, with tiny models."""

import multiprocessing
import queue

import pytest

from desktop.library import Library
from desktop.worker import messages as m
from desktop.worker.client import ModelWorker


@pytest.fixture
def stream(cli, outing, library_home):
    cli.json("scan", outing, "--quick")
    with Library.open(library_home) as library:
        return library.streams.unwritten()[0]


@pytest.fixture
def worker(tiny_models, library_home):
    notices = queue.Queue()
    worker = ModelWorker(library_home, notices.put)

    def until(*kinds):
        while not isinstance(notice := notices.get(timeout=120), kinds):
            assert not isinstance(notice, m.Failed), notice.message
        return notice

    worker.until = until
    yield worker
    worker.close()
    assert multiprocessing.active_children() == []


def test_priorities_cancelling_and_a_crash(worker, stream, tiny_models, cli):
    story, search = m.WriteStory(stream, str(tiny_models)), m.EmbedQuery("boats")
    worker.submit(story, m.Priority.BACKLOG)
    worker.until(m.Started)
    worker.submit(search, m.Priority.SEARCH)
    worker.submit(m.EmbedPhotos(), m.Priority.BACKLOG)
    worker.cancel(m.EmbedPhotos())
    assert worker.until(m.Cancelled).job == m.EmbedPhotos()
    assert [worker.until(m.Finished).job for _ in range(2)] == [search, story]
    before = cli.json("stories")
    assert all(before[0]["sentences"])

    worker.submit(m.WriteStory(stream, str(tiny_models), seed=1), m.Priority.ON_SCREEN)
    worker.until(m.Drafted)
    multiprocessing.active_children()[0].kill()
    assert "stopped unexpectedly" in worker.until(m.Failed).message
    assert cli.json("stories") == before

    worker.submit(m.WriteStory(stream, "nobody"), m.Priority.ON_SCREEN)
    assert "Unknown writer" in worker.until(m.Failed).message


def test_a_batch_gives_way_and_spares_what_was_written_meanwhile(
    worker, stream, tiny_models, library_home
):
    with Library.open(library_home) as library:
        others = [library.streams.create([p]) for p in library.streams.get(stream).photo_ids[:2]]
    batch = m.WriteMissing((stream, *others), str(tiny_models))
    worker.submit(batch, m.Priority.BACKLOG)
    worker.until(m.Started)
    worker.submit(m.WriteStory(stream, str(tiny_models)), m.Priority.ON_SCREEN)
    assert [worker.until(m.Finished).result for _ in range(2)] == [stream, others]
