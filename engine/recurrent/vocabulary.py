"""Words as numbers.

A batch of sentences is a tensor [sentences, places]. Each has at least one END, which also pads it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import torch

END, UNKNOWN = 0, 1
_SPECIAL = ("<end>", "<unk>")


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(words) if number != END}

    @classmethod
    def count(cls, sentences: Iterable[str], least: int) -> "Vocabulary":
        """The words that appear `least` times or more in tokenised sentences."""
        counts = Counter(word for sentence in sentences for word in sentence.split())
        common = (w for w, n in counts.most_common() if n >= least and w not in _SPECIAL)
        return cls([*_SPECIAL, *common])

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, sentences: Sequence[str], max_words: int) -> torch.Tensor:
        rows = np.full((len(sentences), max_words + 1), END, np.int64)
        for row, sentence in zip(rows, sentences, strict=True):
            numbers = [self._numbers.get(word, UNKNOWN) for word in sentence.split()[:max_words]]
            row[: len(numbers)] = numbers
        return torch.from_numpy(rows)

    def decode(self, sentences: torch.Tensor) -> list[str]:
        return [" ".join(self.words[n] for n in row if n != END) for row in sentences.tolist()]


def lengths(sentences: torch.Tensor) -> torch.Tensor:
    """The words in each sentence, with its END."""
    return (sentences != END).sum(-1) + 1
