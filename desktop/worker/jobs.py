"""The work that needs both the library and the models. The worker and the commands share it."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from PIL import Image

from desktop.library import Library
from desktop.worker.folder_names import folder_hint
from desktop.worker.messages import Query, WriteMissing, WriteStory
from engine.clutter import ClutterDetector
from engine.errors import AlbumtaleError
from engine.photo import UnreadablePhoto, load_photo
from engine.story import OnDraft, Request, Telling, Writer

if TYPE_CHECKING:
    from engine.runtime import Runtime

_BATCH = 16  # photos stored at a time, and so the most that an interruption wastes


def embed_photos(
    library: Library,
    runtime: "Runtime",
    on_progress: Callable[[int, int], None],
    event_id: int | None = None,
) -> int:
    """Embed the photos that have no embedding by this encoder, then regroup."""
    if not library.photos.count():
        return 0
    fingerprint, embedded, tried = runtime.encoder.fingerprint, 0, set[int]()
    # Asked again after each pass, since a scan may be adding photos meanwhile.
    while missing := [
        p for p in library.embeddings.missing(fingerprint, event_id) if p not in tried
    ]:
        clutter, total = ClutterDetector(runtime.encoder), len(tried) + len(missing)
        for start in range(0, len(missing), _BATCH):
            on_progress(len(tried), total)
            tried.update(batch := missing[start : start + _BATCH])
            if pictures := _pictures(library, batch):
                vectors = runtime.encoder.embed_photos(list(pictures.values()))
                flags = clutter.flags(vectors)
                library.embeddings.store(list(pictures), vectors, fingerprint, flags)
                embedded += len(pictures)
    library.events.regroup()
    return embedded


def _pictures(library: Library, photo_ids: list[int]) -> dict[int, Image.Image]:
    pictures = {}
    for photo in library.photos.by_ids(photo_ids):
        with suppress(UnreadablePhoto):  # the scan lists it as skipped, or its drive is away
            pictures[photo.id] = load_photo(library.thumbnails.ensure(photo))
    return pictures


def embed_query(runtime: "Runtime", text: str) -> Query:
    return Query(runtime.encoder.embed_texts([text])[0], runtime.encoder.fingerprint)


def write_story(
    library: Library,
    runtime: "Runtime",
    writer: Writer,
    job: WriteStory,
    on_draft: OnDraft = lambda _: None,
) -> int:
    """Write and store a stream's story."""
    with library.streams.pinned(job.stream_id):
        request, photo_ids = _request(library, runtime, job)
        return _save(library, job, writer.write(request, on_draft), photo_ids)


def write_stories(
    library: Library,
    runtime: "Runtime",
    writer: Writer,
    jobs: Sequence[WriteStory],
    on_step: Callable[[], None] = lambda: None,
) -> list[int]:
    """Likewise for several at once. If one cannot be written, none is stored."""
    with ExitStack() as pins:
        for job in jobs:
            pins.enter_context(library.streams.pinned(job.stream_id))
        requests, photo_ids = zip(*(_request(library, runtime, job) for job in jobs), strict=True)
        told = writer.write_all(requests, on_step)
        return [_save(library, *story) for story in zip(jobs, told, photo_ids, strict=True)]


def write_missing(
    library: Library,
    runtime: "Runtime",
    writer: Writer,
    job: WriteMissing,
    on_step: Callable[[], None],
) -> list[int]:
    """One batch. A story that was written while this job gave way is left alone."""
    missing = set(library.streams.unwritten())
    jobs = [WriteStory(s, job.writer, job.voice, job.seed) for s in job.stream_ids if s in missing]
    return write_stories(library, runtime, writer, jobs[: writer.at_once], on_step) if jobs else []


def _request(library: Library, runtime: "Runtime", job: WriteStory) -> tuple[Request, list[int]]:
    """With its photos' ids. The writer is shown what stays, and writes around it."""
    shots = library.streams.shots(job.stream_id, runtime.encoder.fingerprint)
    if not shots:
        raise AlbumtaleError("This story has no photos left to write about.")
    keep, title = _what_stays(library, job, list(shots))
    hint = library.hints.for_stream(job.stream_id) or folder_hint(library, job.stream_id)
    read = tuple(library.stories.sentences_around(job.stream_id))
    return Request(tuple(shots.values()), hint, job.voice, job.seed, keep, title, read), list(shots)


def _save(library: Library, job: WriteStory, story: Telling, photo_ids: list[int]) -> int:
    return library.stories.save(
        job.stream_id,
        story,
        photo_ids,
        job.writer,
        replace_own=job.replace_own,
        only_photo=job.only_photo,
    )


def _what_stays(
    library: Library, job: WriteStory, photo_ids: list[int]
) -> tuple[dict[int, str], str | None]:
    """The sentences, by position, and the title that this job leaves alone."""
    story = library.stories.find(job.stream_id)
    if story is None:
        return {}, None
    # A story with gaps has them filled. A whole one gets another take.
    partly = job.only_photo is not None or not all(line.text for line in story.sentences)

    def stays(own: bool, named: bool = False) -> bool:
        return (own and not job.replace_own) or (partly and not named)

    keep = {
        photo_ids.index(line.photo.id): line.text
        for line in story.sentences
        if line.text and line.photo.id in photo_ids
        if stays(line.own, line.photo.id == job.only_photo)
    }
    return keep, story.title if story.title and stays(story.own_title) else None
