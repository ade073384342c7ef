"""The sky, snow or colour that a note may add to a sight."""

import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

import resources
from engine.encoder import Encoder
from engine.narrator.sights import Sight, unit
from engine.narrator.words import FUNCTION, lower_words, singular


class _Kind:
    """Details of which at most one is true."""

    def __init__(self, settings: Mapping[str, Any], encoder: Encoder) -> None:
        self._details, subjects = settings["details"], settings["subjects"]
        self._unless = set(settings["unless"].split())
        self._only = set(settings.get("only", "").split())
        rows = [(name, look) for name, entry in self._details.items() for look in entry["looks"]]
        rows += [("", look) for look in settings["otherwise"]]
        texts = [settings["template"].format(subject=s, look=x) for _, x in rows for s in subjects]
        looks = encoder.embed_prompts(texts).reshape(len(rows), len(subjects), -1).mean(1)
        self._looks = unit(looks)
        self._names = np.array([name for name, _ in rows])

    def find(self, sight: Sight, photo: np.ndarray, time: str) -> str:
        if sight.implied & self._unless or (self._only and _sole_thing(sight) not in self._only):
            return ""
        fits = self._looks @ photo
        if not (name := str(self._names[fits.argmax()])):
            return ""
        entry, lead = self._details[name], fits.max() - fits[self._names != name].max()
        return name if lead >= entry["lead"] and time not in entry.get("not_in", ()) else ""


def _sole_thing(sight: Sight) -> str:
    """Empty for "a bee on a flower": a colour after that could be taken for the bee's."""
    words = lower_words(sight.phrase)
    return singular(words[-1]) if FUNCTION.intersection(words[1:]) <= {"of"} else ""


class Details:
    def __init__(self, encoder: Encoder) -> None:
        kinds = tomllib.loads((resources.ROOT / "prompts" / "details.toml").read_text("utf-8"))
        self._kinds = [_Kind(kinds[name], encoder) for name in ("color", "snow", "sky")]

    def of(self, sight: Sight, photo: np.ndarray, time: str) -> Iterator[str]:
        """The most telling first. `time` is the time of day, if that is known."""
        return filter(None, (kind.find(sight, photo, time) for kind in self._kinds))
