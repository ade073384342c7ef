"""A short literal note per photo, of which only the details that SigLIP 2 confirms are kept."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from pathlib import Path

import numpy as np

from engine.encoder import Encoder
from engine.narrator.backend import Backend, OnStep
from engine.narrator.words import DANGLING, FUNCTION, content_words, lower_words, with_inflections
from engine.photo import load_photo
from engine.runtime import PICTURE_SIZE

# From here on the model lists the background or admires the scene.
CLUTTER = re.compile(
    r", (?:with|surrounded|creating|showcasing|adding|featuring|set|which|while|possibly"
    r"|likely|its|their|his|her|\w+ing)\b"
    r"| (?:is|are) the main\b| that$|(?<=city|town) of\b"
    r"| (?:indicat|advertis|promot|announc|resembl|suggest)\w+"
)
_GARMENT = (
    r"(?:an? )?(?:\w+ and )?(?:[\w-]+ ){0,2}?"
    r"(?:[\w-]*shirt|jacket|sweater|hoodie|jeans|pants|shorts|coat|tie|onesie|[\w]*glasses)s?\b"
)
_LOOKS = re.compile(
    rf" (?:in|(?:is |are )?wearing|dressed in) {_GARMENT}(?: and {_GARMENT})*(?! of| and)"
    r"| with (?:(?:\w+,? ){1,3}hair|a (?:\w+ )?beard)(?! and)"
)
# What a sign is for is a guess at its text.
_SIGN = re.compile(
    r"\b(?:sign|poster|banner|plaque)s?(?= (?:for|of|that|reading|showing|displaying) )"
)
_BACKGROUND = re.compile(r"(?:.*)(,? (?:with|and|against) .* in the (?:background|distance).*)")
# Where a further detail begins. A note may be cut at any of these.
_DETAIL = re.compile(
    r"(?:,? (?:with|and(?= an? | some )|while|next to|in front of|near|holding|wearing|including"
    r"|surrounded by|under(?= an? [\w ,]*sky)))+ "
)
_SCENE_OF = re.compile(r"^An? (?:landscape|scene|view|photo|image) (?:of|with|featur\w+) (?=an? )")
_FRAME = re.compile(r"^.{0,20}?\b(?:group|view|close-up|photo|image|picture|pair|expanse) of ")
_UNFINISHED = DANGLING | {"in", "on", "to", "front", "next", "is", "are"}
_MIN_WORDS, _MAX_WORDS = 4, 16  # in a longer note, the story agent mixes up what goes with what
_LOSS_PER_LONE_WORD = 0.003  # of cosine, for a word that no other reading has
_REMEMBERED = 500  # notes, so that a rewrite or another take need not look again
# What a detail must add to the cosine with the photo, to stay. The model's mistakes differ from
# one reading to the next, so a detail that another reading has too gets the benefit of the doubt.
_GAIN_IF_SEEN_TWICE, _GAIN_IF_SEEN_ONCE = -0.004, 0.006


@dataclass(frozen=True)
class Note:
    text: str
    vector: np.ndarray


class NoteTaker:
    def __init__(self, backend: Backend, encoder: Encoder) -> None:
        self._backend, self._encoder = backend, encoder
        self._recent: dict[bytes, Note] = {}

    def take(self, paths: Sequence[Path], vectors: np.ndarray, on_step: OnStep) -> list[Note]:
        """`vectors` are the photos' embeddings."""
        keys = [vector.tobytes() for vector in vectors]
        if new := {key: i for i, key in enumerate(keys) if key not in self._recent}:
            images = [load_photo(paths[i], PICTURE_SIZE) for i in new.values()]
            readings = self._backend.read(images, on_step)
            for (key, i), texts in zip(new.items(), readings, strict=True):
                self._recent[key] = self._check(texts, vectors[i])
        notes = [self._recent[key] for key in keys]
        self._recent = dict(list(self._recent.items())[-_REMEMBERED:])
        return notes

    def _check(self, readings: list[str], photo: np.ndarray) -> Note:
        """Take the reading that fits the photo best, then drop the details that do not help it."""
        whole = list(dict.fromkeys(map(tidy, readings)))
        vectors = self._encoder.embed_texts(whole)
        witnesses = Counter(w for text in readings for w in with_inflections(content_words(text)))
        alone = [sum(witnesses[word] < 2 for word in content_words(text)) for text in whole]
        best = int((vectors @ photo - _LOSS_PER_LONE_WORD * np.array(alone)).argmax())
        options = [*shortenings(whole[best]), whole[best]]
        vectors = np.vstack([self._encoder.embed_texts(options[:-1]), vectors[best]])
        fits = vectors @ photo
        kept = 0
        for i in range(1, len(options)):
            detail = content_words(options[i]) - content_words(options[i - 1])
            twice = 2 * sum(witnesses[word] > 1 for word in detail) >= len(detail)
            needed = _GAIN_IF_SEEN_TWICE if twice else _GAIN_IF_SEEN_ONCE
            if fits[i] - fits[kept] < needed or len(options[i].split()) > _MAX_WORDS:
                break
            kept = i
        return Note(options[kept], vectors[kept])


def tidy(reading: str) -> str:
    """The reading as a sentence, without its background and any unfinished end."""
    text = _LOOKS.sub("", _SCENE_OF.sub("", CLUTTER.split(reading.strip())[0]))
    if sign := _SIGN.search(text):
        text = text[: sign.end()]
    if background := _BACKGROUND.fullmatch(text):
        text = text[: background.start(1)]
    words = text.strip(" ,-").split()
    while len(words) > 1 and words[-1] in DANGLING | {
        "in",
        "on",
        "to",
        "front",
        "next",
        "is",
        "are",
    }:
        words.pop()
    text = " ".join(words).rstrip(",")
    return f"{text[:1].upper()}{text[1:]}."


def subject_of(note: str) -> set[str]:
    """The last word of the note's first phrase, and the one before if that may be a verb."""
    words = lower_words(_FRAME.sub("", note))
    start = dropwhile(FUNCTION.__contains__, words)
    phrase = list(takewhile(lambda word: word not in FUNCTION, start))
    return set(phrase[-2:] if phrase and phrase[-1].endswith(("ing", "s", "ed")) else phrase[-1:])


def shortenings(note: str) -> list[str]:
    """The note without its last detail, its last two and so on, shortest first."""
    cuts = [note[: detail.start()] for detail in _DETAIL.finditer(note)]
    return [tidy(cut) for cut in cuts if len(cut.split()) >= _MIN_WORDS]
