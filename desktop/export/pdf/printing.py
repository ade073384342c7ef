"""Writing a book's pages to a PDF file, one at a time."""

from collections import defaultdict
from math import ceil
from pathlib import Path

from PIL import ImageCms, ImageColor

from desktop.export.book import Book
from desktop.export.formats import PAPERS
from desktop.export.pdf import binding
from desktop.export.pdf.lettering import Lettering
from desktop.export.pdf.objects import Objects, references, text_string
from desktop.export.pdf.page import Box, Page
from desktop.export.pdf.typesetting import Typesetter
from desktop.export.pictures import Picture, with_pictures
from desktop.library.records import Photo

_DOTS_PER_POINT, _QUALITY = 300 / 72, 88


def print_book(book: Book, target: Path) -> None:
    setter = Typesetter()
    with target.open("wb") as file:
        printer = _Printer(book, Objects(file), setter)
        pages = binding.pages(book, setter)
        for page, pictures in with_pictures(pages, _wanted, _QUALITY, book.tally):
            binding.add_notes(page, pictures)
            printer.add(page, pictures)
            book.tally.advance(page.ends_story)
        printer.finish()


def _wanted(page: Page) -> list[tuple[Photo, int]]:
    boxes = ((photo, box.fitted(photo.width / photo.height)) for photo, box in page.plates)
    return [(photo, ceil(max(box.width, box.height) * _DOTS_PER_POINT)) for photo, box in boxes]


class _Printer:
    def __init__(self, book: Book, objects: Objects, setter: Typesetter) -> None:
        self._title, self._objects = book.title, objects
        self._width, self._height = PAPERS[book.options.paper]
        self._lettering = Lettering(objects, setter, book.tally.unprintable)
        self._tree = objects.reserve()
        self._pages: dict[int, int] = defaultdict(objects.reserve)  # the contents look ahead
        self._printed = 0
        self._bookmarks: list[tuple[str, int]] = []
        srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        self._srgb = f"[/ICCBased {objects.add_stream(srgb, '/N 3')} 0 R]"

    def add(self, page: Page, pictures: dict[int, Picture]) -> None:
        objects, images = self._objects, []
        steps = [f"{_fill(colour)} {self._rectangle(box)} re f" for box, colour in page.rules]
        for photo, frame in page.plates:
            if (picture := pictures[photo.id]).jpeg:
                size = picture.width, picture.height
                images.append(objects.add_image(picture.jpeg, size, self._srgb, jpeg=True))
                x, y, width, height = self._rectangle(frame.fitted(size[0] / size[1])).split()
                steps.append(f"q {width} 0 0 {height} {x} {y} cm /I{images[-1]} Do Q")
        for words in page.words:
            steps += [_fill(words.style.colour), *self._lettering.show(words, self._height)]
        links = [self._link(box, number) for box, number in page.links]
        self._printed += 1
        number = objects.add(
            f"/Type /Page /Parent {self._tree} 0 R /Annots {references(links)} "
            f"/MediaBox [0 0 {self._width} {self._height}] "
            f"/Contents {objects.add_stream(' '.join(steps).encode())} 0 R "
            f"/Resources <</Font {self._lettering.resource} 0 R "
            f"/XObject <<{' '.join(f'/I{image} {image} 0 R' for image in images)}>>>>",
            self._pages[self._printed],
        )
        if page.bookmark:
            self._bookmarks.append((page.bookmark, number))

    def finish(self) -> None:
        objects = self._objects
        self._lettering.finish()
        pages = [self._pages[number] for number in range(1, self._printed + 1)]
        objects.add(f"/Type /Pages /Count {len(pages)} /Kids {references(pages)}", self._tree)
        catalogue = objects.add(
            f"/Type /Catalog /Pages {self._tree} 0 R /Outlines {self._outline()} 0 R "
            "/ViewerPreferences <</DisplayDocTitle true>>"
        )
        about = objects.add(f"/Title {text_string(self._title)} /Producer (Albumtale)")
        objects.finish(catalogue, about)

    def _outline(self) -> int:
        root, *items = (self._objects.reserve() for _ in range(len(self._bookmarks) + 1))
        for index, (title, page) in enumerate(self._bookmarks):
            entries = f"/Title {text_string(title)} /Parent {root} 0 R /Dest [{page} 0 R /Fit]"
            if index > 0:
                entries += f" /Prev {items[index - 1]} 0 R"
            if index + 1 < len(items):
                entries += f" /Next {items[index + 1]} 0 R"
            self._objects.add(entries, items[index])
        ends = f"/First {items[0]} 0 R /Last {items[-1]} 0 R /Count {len(items)}"
        return self._objects.add(f"/Type /Outlines {ends}", root)

    def _link(self, box: Box, page: int) -> int:
        corners = box.x, self._height - box.bottom, box.x + box.width, self._height - box.y
        return self._objects.add(
            f"/Type /Annot /Subtype /Link /Border [0 0 0] /Dest [{self._pages[page]} 0 R /Fit] "
            f"/Rect [{' '.join(f'{corner:.2f}' for corner in corners)}]"
        )

    def _rectangle(self, box: Box) -> str:
        return f"{box.x:.2f} {self._height - box.bottom:.2f} {box.width:.2f} {box.height:.2f}"


def _fill(colour: str) -> str:
    return " ".join(f"{channel / 255:.3f}" for channel in ImageColor.getrgb(colour)) + " rg"
