"""What overlap with references misses: steadiness of mood, and repetition."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from statistics import fmean, pstdev
from typing import Any

from engine.recurrent.extra import import_extra
from engine.recurrent.prose import words_of

Sentences = Sequence[str]


@cache
def _lexicon() -> dict[str, float]:
    return import_extra("vaderSentiment.vaderSentiment").SentimentIntensityAnalyzer().lexicon


def polarity(sentence: str) -> int:
    """1, 0 or -1, by whether positive or negative words are the more numerous."""
    valences = [_lexicon().get(word, 0.0) for word in words_of(sentence)]
    balance = sum((valence > 0) - (valence < 0) for valence in valences)
    return (balance > 0) - (balance < 0)


def sentiment(stories: Sequence[Sentences], events: Sequence[str | None]) -> dict[str, Any]:
    """TAVST's two measures: the deviation within a story, and a story's total by type of event."""
    polarities = [[polarity(sentence) for sentence in story] for story in stories]
    totals = defaultdict(list)
    for event, story in zip(events, polarities, strict=True):
        if event:
            totals[event].append(sum(story))
    return {
        "in_story_deviation": fmean(map(pstdev, polarities)),
        "by_event": {
            event: {"score": fmean(totals[event]), "stories": len(totals[event])}
            for event in sorted(totals)
        },
    }


def repetition(stories: Sequence[Sentences]) -> dict[str, float]:
    """In percent: stories with a sentence twice, a story's repeated trigrams, and variety."""
    told = [[words_of(sentence) for sentence in story] for story in stories]
    trigrams = [[s[i : i + 3] for s in story for i in range(len(s) - 2)] for story in told]
    sentences = [sentence for story in told for sentence in story]
    return {
        "repeated_sentence": 100 * fmean(len(set(story)) < len(story) for story in told),
        "repeated_trigrams": 100 * fmean(1 - len(set(t)) / len(t) if t else 0 for t in trigrams),
        "distinct_sentences": 100 * len(set(sentences)) / len(sentences),
    }
