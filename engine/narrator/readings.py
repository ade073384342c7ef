"""Notes in an image-text model's own words, keeping only the details that SigLIP 2 confirms."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np
from PIL import Image

from engine.encoder import Encoder
from engine.narrator.notes import Note, Viewing
from engine.narrator.topics import Topic
from engine.narrator.words import DANGLING, content_words, with_inflections
from engine.photo import load_photo
from engine.runtime import PICTURE_SIZE

# From here on the model lists the background or admires the scene.
_CLUTTER = re.compile(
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
_UNFINISHED = DANGLING | {"in", "on", "to", "front", "next", "is", "are"}
_MIN_WORDS, _MAX_WORDS = 4, 16  # in a longer note, the story agent mixes up what goes with what
_LOSS_PER_LONE_WORD = 0.003  # of cosine, for a word that no other reading has
_REMEMBERED = 500  # notes, so that a rewrite or another take need not look again
# What a detail must add to the cosine with the photo, to stay. The model's mistakes differ from
# one reading to the next, so a detail that another reading has too gets the benefit of the doubt.
_GAIN_IF_SEEN_TWICE, _GAIN_IF_SEEN_ONCE = -0.004, 0.006


class Reader:
    def __init__(self, read: Callable[[Image.Image], list[str]], encoder: Encoder) -> None:
        """`read` gives a few independent descriptions of a picture."""
        self._read, self._encoder = read, encoder
        self._recent: dict[bytes, Note] = {}

    def take(self, viewing: Viewing, topic: Topic) -> list[Note]:
        notes = []
        for path, photo in zip(viewing.paths, viewing.photos, strict=True):
            if (key := photo.tobytes()) not in self._recent:
                viewing.on_step()
                self._recent[key] = self._check(self._read(load_photo(path, PICTURE_SIZE)), photo)
            notes.append(self._recent[key])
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
    text = _LOOKS.sub("", _SCENE_OF.sub("", _CLUTTER.split(reading.strip())[0]))
    if sign := _SIGN.search(text):
        text = text[: sign.end()]
    if background := _BACKGROUND.fullmatch(text):
        text = text[: background.start(1)]
    words = text.strip(" ,-").split()
    while len(words) > 1 and words[-1] in _UNFINISHED:
        words.pop()
    text = " ".join(words).rstrip(",")
    return f"{text[:1].upper()}{text[1:]}."


def shortenings(note: str) -> list[str]:
    """The note without its last detail, its last two and so on, shortest first."""
    cuts = [note[: detail.start()] for detail in _DETAIL.finditer(note)]
    return [tidy(cut) for cut in cuts if len(cut.split()) >= _MIN_WORDS]
