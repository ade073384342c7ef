"""Which words a sentence may use: those that its photo and facts give, and those that claim little.

The second kind is learned from the training stories. A word that they use freely ("further",
"stopped") is safe anywhere. One that they use only when a note has it ("dog") is a claim.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from engine.narrator.brief import Brief
from engine.narrator.words import (
    CHEERFUL,
    FUNCTION,
    MUST_BE_GIVEN,
    PRONOUNS,
    TIMES,
    VOICE_WORDS,
    lower_words,
    split_words,
    with_inflections,
)

_MIN_FREE_USES = 2
_MAX_RISK = 0.75
_CALLBACK_RISK = 0.8  # a thing from an earlier photo is usually not in this one


@dataclass(frozen=True)
class Vocabulary:
    """The words for one sentence or title."""

    risks: Mapping[str, float]  # lower case; from 0, given or harmless, to 1, surely a claim
    names: frozenset[str]  # spelled exactly so, and perhaps several words long


def _said(brief: Brief, positions: Iterable[int]) -> str:
    return " ".join([brief.hint, *(brief.scenes[i].caption for i in positions)])


def _given(brief: Brief, positions: Sequence[int]) -> set[str]:
    """The lower-case words that the facts and these photos support."""
    scenes = [brief.scenes[i] for i in positions]
    seen = lower_words(" ".join(scene.note for scene in scenes))
    known = " ".join([brief.topic, _said(brief, positions), *(scene.time for scene in scenes)])
    return (with_inflections(seen) - MUST_BE_GIVEN) | with_inflections(lower_words(known))


def learn_risks(stories: Iterable[tuple[Brief, Sequence[str], str]]) -> dict[str, float]:
    """From (brief, sentences, title): the words that need no support, each with its risk."""
    uses: Counter[str] = Counter()
    free: Counter[str] = Counter()
    ordinary = set()  # written in lower case somewhere, so not a name
    for brief, sentences, title in stories:
        everything = range(len(sentences))
        texts = [(sentence, [i]) for i, sentence in enumerate(sentences)] + [(title, [*everything])]
        for text, positions in texts:
            ordinary |= {word for word in split_words(text) if word.islower() and word.isascii()}
            words = set(lower_words(text))
            uses.update(words)
            free.update(words - _given(brief, positions))
    risks = {
        word: round(1 - free[word] / uses[word], 2)
        for word in sorted(ordinary - MUST_BE_GIVEN - TIMES - PRONOUNS - FUNCTION)
        if free[word] >= _MIN_FREE_USES and not any(letter.isdigit() for letter in word)
    }
    return {word: risk for word, risk in risks.items() if risk <= _MAX_RISK}


def vocabulary(
    free: Mapping[str, float], brief: Brief, position: int | None, sober: bool
) -> Vocabulary:
    """For the sentence at `position`, or for the title if that is None."""
    positions = range(len(brief.scenes)) if position is None else [position]
    earlier = lower_words(" ".join(scene.note for scene in brief.scenes[: position or 0]))
    risks = dict.fromkeys(set(earlier) - MUST_BE_GIVEN - TIMES, _CALLBACK_RISK) | dict(free)
    risks |= dict.fromkeys(_given(brief, positions) | FUNCTION, 0.0)
    said = split_words(_said(brief, positions))
    banned = PRONOUNS | (CHEERFUL - set(map(str.lower, said)) if sober else set())
    risks = {word: risk for word, risk in risks.items() if word not in banned}
    risks |= dict.fromkeys(VOICE_WORDS[brief.voice] - {"i"}, 0.0)

    names = {brief.place, brief.month, *(["I"] if brief.voice == "I" else [])}
    names |= {word for word in split_words(brief.topic) if not word.islower()}
    # A hint's names may have been typed in lower case.
    for word in said:
        if word.lower() not in FUNCTION | PRONOUNS:
            names |= {word} if word.lower() in free else {word, word[0].upper() + word[1:]}
    if position is not None:
        for person in brief.scenes[position].people:
            names |= {person, *split_words(person)[:1]}
    return Vocabulary(risks, frozenset(names - {""}))
