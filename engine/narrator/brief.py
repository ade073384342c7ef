"""All that the story agent is told, and the text that tells it, in training and in use alike."""

import bisect
from dataclasses import dataclass, field, replace
from datetime import datetime

from engine.story import Request, Voice

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_SEASONS = ("winter", "spring", "summer", "autumn")
_TROPICS = 23.5  # degrees, within which the year has no such seasons
_HOURS = (5, 11, 14, 18, 22)
_TIMES = ("night", "morning", "midday", "afternoon", "evening", "night")
_LOW_SUN = (
    *(("sunrise", "sunset"), ("at dawn", "at dusk"), ("rising sun", "setting sun")),
    *((f"sun {up}", f"sun {down}") for up, down in (("rises", "sets"), ("rising", "setting"))),
)
# More than this would not fit in one sentence.
_CAPTION_WORDS = 40
_PEOPLE = 4

TITLE_CUE = "\n\nTitle:"
TITLE_END = "\n"


@dataclass(frozen=True)
class Scene:
    """One photo, in words."""

    note: str = ""
    time: str = ""
    people: tuple[str, ...] = ()
    caption: str = ""
    idea: str = field(default="", repr=False)  # sentences for the story agent to make into one

    def noted(self, note: str) -> "Scene":
        """With this note. A picture cannot tell sunrise from sunset, but the clock can."""
        for dawn, dusk in _LOW_SUN:
            if self.time == "morning":
                note = note.replace(dusk, dawn)
            elif self.time in ("afternoon", "evening"):
                note = note.replace(dawn, dusk)
        return replace(self, note=note)


@dataclass(frozen=True)
class Brief:
    scenes: tuple[Scene, ...]
    topic: str = ""
    place: str = ""
    month: str = ""
    hint: str = ""
    voice: Voice = "we"
    season: str = ""
    closes: bool = field(default=True, repr=False)  # the last sentence is to round the story off

    @classmethod
    def of(cls, request: Request) -> "Brief":
        """The facts alone. A place, month or season counts only if no photo contradicts it."""
        shots = request.shots
        places = {one_line(shot.place) for shot in shots if shot.place}
        months = {_MONTHS[shot.taken.month - 1] for shot in shots if shot.taken}
        scenes = tuple(
            Scene(
                time=_time_of_day(shot.taken),
                people=tuple(one_line(name) for name in shot.people[:_PEOPLE]),
                caption=" ".join((shot.caption or "").split()[:_CAPTION_WORDS])[:400],
            )
            for shot in shots
        )
        seasons = {_season(shot.taken, shot.latitude) for shot in shots} - {""}
        hint = one_line(request.hint)
        return cls(scenes, "", _only(places), _only(months), hint, request.voice, _only(seasons))

    def with_idea(self, position: int, idea: str) -> "Brief":
        scenes = (replace(x, idea=idea) if i == position else x for i, x in enumerate(self.scenes))
        return replace(self, scenes=tuple(scenes))

    def heading(self) -> str:
        facts = {"Topic": self.topic, "Place": self.place, "Month": self.month}
        facts |= {"Season": self.season, "Hint": self.hint}
        lines = [f"{kind}: {fact}\n" for kind, fact in facts.items() if fact]
        return "".join(lines) + f"Voice: {self.voice}"

    def cue(self, position: int) -> str:
        """What the model reads just before it writes this photo's sentence."""
        scene, last = self.scenes[position], len(self.scenes) - 1
        ending = "Last" if self.closes else "Next"
        which = "Only" if last == 0 else {0: "First", last: ending}.get(position, "Next")
        facts = {"Time": scene.time, "People": ", ".join(scene.people), "Caption": scene.caption}
        facts |= {"Idea": scene.idea}
        extras = "".join(f" {kind}: {fact}" for kind, fact in facts.items() if fact)
        return f"\n{which} photo: {scene.note}{extras}\nStory:"


def one_line(text: str) -> str:
    return " ".join(text.split())


def _only(values: set[str]) -> str:
    return next(iter(values)) if len(values) == 1 else ""


def _season(taken: datetime | None, latitude: float | None) -> str:
    if taken is None or latitude is None or abs(latitude) < _TROPICS:
        return ""
    return _SEASONS[(taken.month // 3 + 2 * (latitude < 0)) % 4]


def _time_of_day(taken: datetime | None) -> str:
    return _TIMES[bisect.bisect(_HOURS, taken.hour)] if taken else ""
