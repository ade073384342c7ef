"""Copies of photos for an export: upright, sRGB, of the size needed, and with no metadata."""

import io
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from desktop.export.book import Book, Tally
from desktop.export.chapter import Chapter
from desktop.library.records import Photo
from engine.photo import UnreadablePhoto, load_photo

T = TypeVar("T")
_THREADS = min(os.cpu_count() or 1, 6)
OFFLINE_NOTE = "A small copy: the original photo was offline."
MISSING_NOTE = "The photo was offline."


@dataclass(frozen=True)
class Picture:
    jpeg: bytes = b""  # empty where neither the photo nor its thumbnail could be read
    width: int = 0
    height: int = 0
    note: str = ""  # for the reader, where it is not the photo itself


def make_picture(photo: Photo, longest: int, quality: int) -> Picture:
    # Until a scan finds an offline photo again, what has its path may be any other picture.
    sources = {photo.path: ""} if photo.available else {}
    for path, note in (sources | {photo.thumbnail: OFFLINE_NOTE}).items():
        try:
            image = load_photo(path, longest)
        except UnreadablePhoto:
            continue
        image.save(jpeg := io.BytesIO(), "JPEG", quality=quality)
        return Picture(jpeg.getvalue(), *image.size, note)
    return Picture(note=MISSING_NOTE)


def with_pictures(
    items: Iterable[T],
    wanted: Callable[[T], Iterable[tuple[Photo, int]]],
    quality: int,
    tally: Tally,
) -> Iterator[tuple[T, dict[int, Picture]]]:
    """Each item with its pictures by photo id, which other threads make a few items ahead.

    `wanted` gives an item's photos, each with its longest side in pixels.
    """
    ahead: deque[tuple[T, dict[int, Future[Picture]]]] = deque()

    def oldest() -> tuple[T, dict[int, Picture]]:
        item, futures = ahead.popleft()
        pictures = {photo_id: future.result() for photo_id, future in futures.items()}
        for photo_id, picture in pictures.items():
            if picture.note:
                (tally.offline if picture.jpeg else tally.missing).add(photo_id)
        return item, pictures

    pool = ThreadPoolExecutor(_THREADS, "export")
    try:
        for item in items:
            futures = {
                photo.id: pool.submit(make_picture, photo, longest, quality)
                for photo, longest in wanted(item)
            }
            ahead.append((item, futures))
            if len(ahead) > _THREADS:
                yield oldest()
        while ahead:
            yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)


def illustrated(
    book: Book, longest: int, quality: int
) -> Iterator[tuple[Chapter, list[tuple[Picture, str]]]]:
    """Each chapter with its pictures and their sentences, reported as done once it is used."""

    def wanted(chapter: Chapter) -> list[tuple[Photo, int]]:
        return [(photo, longest) for photo in chapter.photos]

    for chapter, made in with_pictures(book.chapters(), wanted, quality, book.tally):
        passages = chapter.passages
        yield chapter, [(made[p.photo.id] if p.photo else Picture(), p.text) for p in passages]
        book.tally.advance()


def side_within_one_file(book: Book, longest: int) -> int:
    """Pictures shrink past a hundred, for a file that its reader must hold whole in memory."""
    photos = sum(entry.photo_count for entry in book.contents)
    return max(640, round(longest * (100 / max(photos, 100)) ** 0.33))
