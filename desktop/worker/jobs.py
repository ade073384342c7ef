"""The work that needs both the library and the models. The worker and the commands share it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from desktop.library import Library
from desktop.worker.folder_names import folder_hint
from desktop.worker.messages import Query, WriteStory
from engine.clutter import ClutterDetector
from engine.errors import AlbumtaleError
from engine.photo import UnreadablePhoto, load_photo
from engine.story import OnDraft, Request, Writer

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
    encoder, embedded = runtime.encoder, 0
    missing = library.embeddings.missing(encoder.fingerprint, event_id)
    clutter = ClutterDetector(encoder) if missing else None
    for start in range(0, len(missing), _BATCH):
        on_progress(start, len(missing))
        pictures = {}
        for photo in library.photos.by_ids(missing[start : start + _BATCH]):
            try:
                pictures[photo.id] = load_photo(library.thumbnails.ensure(photo))
            except UnreadablePhoto:
                continue  # the scan lists it as skipped, or its drive is away
        if pictures and clutter:
            vectors = encoder.embed_photos(list(pictures.values()))
            flags = clutter.flags(vectors)
            library.embeddings.store(list(pictures), vectors, encoder.fingerprint, flags)
            embedded += len(pictures)
    library.events.regroup()
    return embedded


def embed_query(runtime: "Runtime", text: str) -> Query:
    return Query(runtime.encoder.embed_texts([text])[0], runtime.encoder.fingerprint)


def write_story(
    library: Library,
    runtime: "Runtime",
    writer: Writer,
    job: WriteStory,
    on_draft: OnDraft = lambda _: None,
) -> int:
    """Write and store a stream's story. The writer is shown what stays, and writes around it."""
    with library.streams.pinned(job.stream_id):
        shots = library.streams.shots(job.stream_id, runtime.encoder.fingerprint)
        if not shots:
            raise AlbumtaleError("This story has no photos left to write about.")
        keep, title = _what_stays(library, job, list(shots))
        hint = library.hints.for_stream(job.stream_id) or folder_hint(library, job.stream_id)
        request = Request(tuple(shots.values()), hint, job.voice, job.seed, keep, title)
        return library.stories.save(
            job.stream_id,
            writer.write(request, on_draft),
            list(shots),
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
