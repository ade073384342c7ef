"""BLEU, ROUGE-L, CIDEr-D and METEOR under both papers' protocols, with bootstrap samples."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from engine.errors import AlbumtaleError
from engine.recurrent.extra import import_extra
from training.metrics.java import coco_tokenise, meteor

NAMES = ("bleu_1", "bleu_2", "bleu_3", "bleu_4", "rouge_l", "cider", "meteor")
RESAMPLES = 1000

Predictions = Mapping[str, str]
References = Mapping[str, Sequence[str]]


class Scores:
    """Each story's counts, from which any sample of the stories can be scored.

    "album" and "coco" take the texts as they are, and differ in METEOR's settings. "coco-ptb"
    first tokenises them and drops their punctuation, as the COCO evaluation server does.
    """

    def __init__(self, predictions: Predictions, references: References, protocol: str) -> None:
        if unknown := [key for key in predictions if not references.get(key)]:
            raise AlbumtaleError(
                f"{len(unknown)} of {len(predictions)} predictions have no reference, "
                f"such as {unknown[0]!r}."
            )
        self._meteor = meteor(protocol.removesuffix("-ptb"))
        keys = sorted(predictions)
        texts, wanted = [predictions[key] for key in keys], [list(references[key]) for key in keys]
        if protocol == "coco-ptb":
            tokenised = iter(coco_tokenise([*texts, *(text for group in wanted for text in group)]))
            texts = [next(tokenised) for _ in texts]
            wanted = [[next(tokenised) for _ in group] for group in wanted]
        if not any(text.strip() for group in wanted for text in group):
            raise AlbumtaleError("The references hold no words.")
        pairs = list(zip(texts, wanted, strict=True))
        self._bleu = np.array([_bleu_counts(*pair) for pair in pairs], float)
        self._rouge = np.array([_rouge_l(*pair) for pair in pairs])
        cider = import_extra("pycocoevalcap.cider.cider").Cider()
        self._cider = cider.compute_score(
            dict(enumerate(wanted)), {row: [text] for row, text in enumerate(texts)}
        )[1]
        self._alignments = self._meteor.statistics(texts, wanted)

    def overall(self) -> dict[str, float]:
        """In percent."""
        figures = self._weighted(np.ones((1, len(self._rouge))))[0]
        figures[-1] = 100 * self._meteor.evaluate(self._alignments)[1]
        return dict(zip(NAMES, figures.tolist(), strict=True))

    def report(self, with_intervals: bool) -> dict[str, Any]:
        more = {"intervals": intervals(self.resampled())} if with_intervals else {}
        return {**self.overall(), **more}

    def resampled(self) -> np.ndarray:
        """[RESAMPLES, NAMES]. Systems scored on the same keys get the same samples, so pair up."""
        count = len(self._rouge)
        shares = np.full(count, 1 / count)
        return self._weighted(np.random.default_rng(0).multinomial(count, shares, RESAMPLES))

    def _weighted(self, times: np.ndarray) -> np.ndarray:
        """`times` [samples, stories] is how often each story is in each sample."""
        bleu = times @ self._bleu
        # The small terms are the COCO scorer's, and keep an empty text from dividing by zero.
        ratios = (bleu[:, :5] + 1e-15) / (bleu[:, 5:] + 1e-9)
        brevity = np.exp(np.minimum(0, 1 - 1 / ratios[:, :1]))
        bleus = brevity * ratios[:, 1:].cumprod(1) ** (1 / np.arange(1, 5))
        means = times @ np.column_stack([self._rouge, self._cider]) / times.shape[1]
        meteors = self._meteor.evaluate(times @ self._alignments)[0]
        return 100 * np.column_stack([bleus, means, meteors])


def intervals(samples: np.ndarray) -> dict[str, list[float]]:
    """The middle 95% of bootstrap samples, or of the differences of two systems' samples."""
    return dict(zip(NAMES, np.percentile(samples, [2.5, 97.5], axis=0).T.tolist(), strict=True))


def _bleu_counts(text: str, references: list[str]) -> list[int]:
    """The length and the matching 1- to 4-grams, then what each is divided by."""
    bleu = import_extra("pycocoevalcap.bleu.bleu_scorer")
    counts = bleu.cook_test(text, bleu.cook_refs(references), eff="closest")
    return [counts["testlen"], *counts["correct"], counts["reflen"], *counts["guess"]]


def _rouge_l(text: str, references: list[str]) -> float:
    """As the COCO scorer has it, down to counting the empty words between doubled spaces."""
    words, others = text.split(" "), [reference.split(" ") for reference in references]
    common = [common_subsequence(words, other) for other in others]
    precision = max(common) / len(words)
    recall = max(length / len(other) for length, other in zip(common, others, strict=True))
    return 2.44 * precision * recall / (recall + 1.44 * precision) if precision else 0.0


def common_subsequence(first: Sequence[str], second: Sequence[str]) -> int:
    """The length of the longest one, with a row of the usual table held as an integer's bits."""
    places: dict[str, int] = {}
    for place, word in enumerate(first):
        places[word] = places.get(word, 0) | 1 << place
    row = full = (1 << len(first)) - 1
    for word in second:
        matches = row & places.get(word, 0)
        row = ((row + matches) | (row - matches)) & full
    return len(first) - row.bit_count()
