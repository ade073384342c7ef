"""What tone the user's own words ask for.

No list of words knows "we lost Dad in March" from "we lost 3-1", or any language but English. So a
small classifier reads each text's embedding and words, and the lists only say how sure it must be.
"""

import zlib
from enum import IntEnum

import numpy as np
from safetensors import safe_open

import resources
from engine.encoder import Encoder
from engine.narrator.brief import Brief
from engine.narrator.sights import softmax, unit
from engine.narrator.words import has_sad_word, lower_words, phrases

WEIGHTS = resources.ROOT / "mood" / "weights.safetensors"
WORD_SIGNS = 2**14
_PER_EMBEDDING, _PER_WORD = 2.0, 0.7
# The chance of a hard or a sad day from which a story is sober. Any of its captions can make it so.
_SOBER_HINT, _SOBER_CAPTION, _SOBER_WITH_SAD_WORD = 0.7, 0.85, 0.25
_SURE_OF_GRIEF = 0.8


class Mood(IntEnum):
    ORDINARY = 0
    SOBER = 1  # cheer would be wrong
    GRIEF = 2


def signs(text: str, direction: np.ndarray) -> np.ndarray:
    """What the classifier reads: the embedding less the usual one, then words and pairs of them."""
    words, present = lower_words(text), np.zeros(WORD_SIGNS, np.float32)
    for run in phrases(words, 1) | phrases(words, 2):
        present[zlib.crc32(ascii(run).encode()) % WORD_SIGNS] = _PER_WORD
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
        bars = {scene.caption: _SOBER_CAPTION for scene in brief.scenes} | {brief.hint: _SOBER_HINT}
        texts = [text for text in bars if text]
        if not (texts and self._suits):  # with another encoder, the lists alone
            return Mood(max((has_sad_word(x) + has_sad_word(x, True) for x in texts), default=0))
        directions = self._encoder.embed_texts(texts) - self._centre
        return max(map(self._mood, texts, directions, map(bars.__getitem__, texts)))

    def _mood(self, text: str, direction: np.ndarray, bar: float) -> Mood:
        chances = softmax(signs(text, direction) @ self._weights + self._bias)
        # Grief on a happy day is far worse than quiet, so the classifier alone cannot call for it.
        if has_sad_word(text):
            if has_sad_word(text, surely=True) or chances[Mood.GRIEF] >= _SURE_OF_GRIEF:
                return Mood.GRIEF
            bar = _SOBER_WITH_SAD_WORD
        return Mood.SOBER if 1 - chances[Mood.ORDINARY] >= bar else Mood.ORDINARY
