"""What stands on a page. Lengths are in points, from its top left corner."""

from dataclasses import dataclass, field
from typing import NamedTuple

from desktop.library.records import Photo

INK, MUTED, ACCENT, FAINT = "#1d1a17", "#6e655a", "#a8482a", "#ddd5c7"


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def fitted(self, shape: float) -> "Box":
        """The largest box of that width over height in the middle of this one."""
        width = min(self.width, self.height * shape)
        height = width / shape
        x, y = self.x + (self.width - width) / 2, self.y + (self.height - height) / 2
        return Box(x, y, width, height)


class Style(NamedTuple):
    size: float
    leading: float
    colour: str = INK
    italic: bool = False
    align: str = "start"  # or "left", "centre" or "right"; "start" follows the text's direction


class Words(NamedTuple):
    text: str
    style: Style
    x: float
    y: float
    width: float
    lines: slice = slice(None)  # of a text that runs over several pages

    def baseline(self, line: int) -> float:
        return self.y + (line + 0.5) * self.style.leading + 0.3 * self.style.size


class Plate(NamedTuple):
    photo: Photo
    box: Box


@dataclass
class Page:
    words: list[Words] = field(default_factory=list)
    plates: list[Plate] = field(default_factory=list)
    rules: list[tuple[Box, str]] = field(default_factory=list)  # each with its colour
    links: list[tuple[Box, int]] = field(default_factory=list)  # each with its page's number
    bookmark: str = ""
    ends_story: bool = False


def text_area(paper: tuple[float, float]) -> Box:
    """The margins leave room for a binding, and for the page's number."""
    return Box(52, 54, paper[0] - 104, paper[1] - 122)
