"""What tone the user's own words ask for.

Our lists of words miss "we lost Dad in March", and every language but English. So a
small classifier reads each text's embedding and words, and the lists only say how sure it must be.
"""

import zlib
from bisect import bisect
from enum import IntEnum

import numpy as np
from safetensors import safe_open

import resources
from engine.encoder import Encoder
from engine.narrator.brief import Brief
from engine.narrator.sights import softmax, unit
from engine.narrator.words import has_sad_word, lower_words, phrases

WEIGHTS = resources.ROOT / "mood" / "weights.safetensors"
LABELS = ("ordinary", "hard", "grief")  # the classifier's
_WORD_SIGNS, _PER_EMBEDDING, _PER_WORD = 2**14, 2.0, 0.7
# The chances of a hard or a grieving day from which a text is doubtful, and from which it is sober.
_HINT_BARS, _SAD_WORD_BARS = (0.5, 0.9), (0.25, 0.8)
_CAPTION_BARS = 0.8, 0.95  # any of a story's captions can decide it
_SURE_OF_GRIEF = 0.8


class Mood(IntEnum):
    """All but the first rule out cheer."""

    ORDINARY = 0
    DOUBTFUL = 1  # told plainly
    SOBER = 2  # told quietly
    GRIEF = 3  # told as sad


def signs(text: str, direction: np.ndarray) -> np.ndarray:
    """What the classifier reads: the embedding less the usual one, then words and pairs of them."""
    words, present = lower_words(text), np.zeros(_WORD_SIGNS, np.float32)
    for run in phrases(words, 1) | phrases(words, 2):
        present[zlib.crc32(ascii(run).encode()) % _WORD_SIGNS] = _PER_WORD
    return np.concatenate([_PER_EMBEDDING * unit(direction), present])


class MoodReader:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        with safe_open(WEIGHTS, "numpy") as stored:
            self._suits = stored.metadata()["encoder"] == encoder.fingerprint
            self._centre, self._weights, self._bias = (
                stored.get_tensor(name).astype(np.float32) for name in ("centre", "weights", "bias")
            )

    def read(self, brief: Brief) -> Mood:
        """The gravest that its hint or a caption has."""
        bars = {scene.caption: _CAPTION_BARS for scene in brief.scenes} | {brief.hint: _HINT_BARS}
        texts = [text for text in bars if text]
        if any(has_sad_word(text, surely=True) for text in texts):
            return Mood.GRIEF
        if not (texts and self._suits):  # with another encoder, the lists alone
            return Mood.DOUBTFUL if any(map(has_sad_word, texts)) else Mood.ORDINARY
        directions = self._encoder.embed_texts(texts) - self._centre
        return max(map(self._mood, texts, directions, map(bars.__getitem__, texts)))

    def _mood(self, text: str, direction: np.ndarray, bars: tuple[float, float]) -> Mood:
        _, hard, grief = softmax(signs(text, direction) @ self._weights + self._bias)
        # Grief on a happy day is far worse than quiet, so the classifier alone cannot call for it.
        if has_sad_word(text):
            if grief >= _SURE_OF_GRIEF:
                return Mood.GRIEF
            bars = _SAD_WORD_BARS
        return Mood(bisect(bars, hard + grief))
