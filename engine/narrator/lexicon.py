"""Which words a sentence may use: those that its photo and facts give, and those that claim little.

The second kind is learned from the training stories. A word that they use freely ("further",
"stopped") is safe anywhere. One that they use only with certain notes goes with those ("sand" with
a beach). One that they use only when the note has it ("dog") is a claim.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from engine.narrator.brief import Brief
from engine.narrator.words import (
    CHEERFUL,
    DEATH,
    FUNCTION,
    GENDERS,
    MUST_BE_GIVEN,
    PARTING,
    PRONOUNS,
    TIMES,
    VOICE_WORDS,
    content_words,
    first_names,
    lower_words,
    phrases,
    singular,
    split_words,
    with_inflections,
)

_MIN_FREE_USES = 2
_MAX_RISK = 0.75
_MANY_FREE_USES, _MAX_RISK_IF_MANY = 30, 0.85  # "walk" is mostly given, and harmless when it is not
_CALLBACK_RISK = 0.8  # a thing from an earlier photo is usually not in this one
_LINK_RISK = 0.1
_INFLECTION_RISK = 0.7  # "birds" for "a bird"
# A word goes with a note's word if the stories have them together this often, in this share of that
# one's sentences, and this many times more often than elsewhere.
_LINK_USES, _LINK_SHARE, _LINK_LIFT = 2, 0.03, 8
STOCK_LENGTH, _STOCK_SHARE = 3, 0.0006  # words in a stock phrase; the share of lines that have it
_STOCK_WORDS = 30


@dataclass(frozen=True)
class Lexicon:
    """What a checkpoint knows of words."""

    free_words: Mapping[str, float]  # each with its risk
    linked_words: Mapping[str, str] = field(default_factory=dict)  # by a cue, with spaces between
    stock_phrases: Sequence[str] = ()  # that its stories lean on

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Lexicon":
        return cls(**{f.name: settings[f.name] for f in fields(cls) if f.name in settings})

    @cached_property
    def stock_words(self) -> list[str]:
        """Those in the most stock phrases."""
        words = Counter(w for phrase in self.stock_phrases for w in sorted(content_words(phrase)))
        return [word for word, _ in words.most_common(_STOCK_WORDS)]

    @cached_property
    def common(self) -> tuple[frozenset[str], frozenset[str]]:
        """The words that any photo of a story has: if it is not sober, and if it is."""
        guarded = PRONOUNS, *(words for words, _ in GENDERS)
        usual = FUNCTION.union(self.free_words).difference(*guarded)
        return usual, usual - CHEERFUL - PARTING

    def freeing(self, words: Iterable[str]) -> "Lexicon":
        freed = dict.fromkeys(words, 0.0)
        return replace(self, free_words={**self.free_words, **freed}) if freed else self

    def linked_to(self, cues: Iterable[str]) -> set[str]:
        return {word for cue in cues for word in self.linked_words.get(cue, "").split()}


@dataclass(frozen=True)
class Vocabulary:
    """The words for one sentence or title."""

    risks: Mapping[str, float]  # lower case; from 0, given or harmless, to 1, surely a claim
    names: frozenset[str]  # spelled exactly so, and perhaps several words long
    common: frozenset[str] = frozenset()  # those of `risks` that any photo would have


def _said(brief: Brief, positions: Iterable[int]) -> str:
    return " ".join([brief.hint, *(brief.scenes[i].caption for i in positions)])


def _known(brief: Brief, positions: Sequence[int]) -> str:
    times = (brief.scenes[i].time for i in positions)
    return " ".join([brief.topic, brief.season, _said(brief, positions), *times])


def _seen(brief: Brief, positions: Iterable[int]) -> str:
    return " ".join(brief.scenes[i].note for i in positions)


def _suggested(brief: Brief, positions: Iterable[int]) -> set[str]:
    """The ideas' words. A name in one stays a name, for that photo alone."""
    scenes = [brief.scenes[i] for i in positions]
    names = lower_words(" ".join(person for scene in scenes for person in scene.people))
    return {word for x in scenes for word in lower_words(x.idea)} - MUST_BE_GIVEN.union(names)


def _given(brief: Brief, positions: Sequence[int]) -> set[str]:
    """The lower-case words that the facts and these photos support."""
    seen = with_inflections(lower_words(_seen(brief, positions))) - MUST_BE_GIVEN
    return seen | with_inflections(lower_words(_known(brief, positions)))


def _cues(brief: Brief, positions: Sequence[int]) -> set[str]:
    return {brief.topic, *map(singular, content_words(_seen(brief, positions)))} - {""}


def learn_lexicon(stories: Iterable[tuple[Brief, Sequence[str], str]]) -> Lexicon:
    """From (brief, sentences, title)."""
    uses: Counter[str] = Counter()
    turns: Counter[tuple[str, ...]] = Counter()
    lines = []  # each one's cues, and its words that nothing supports
    ordinary = set()  # written in lower case somewhere, so not a name
    for brief, sentences, title in stories:
        everything = range(len(sentences))
        texts = [(sentence, [i]) for i, sentence in enumerate(sentences)] + [(title, [*everything])]
        for text, positions in texts:
            ordinary |= {word for word in split_words(text) if word.islower() and word.isascii()}
            uses.update(words := set(lower_words(text)) - _suggested(brief, positions))
            lines.append(
                (_cues(brief, positions), own := words - _given(brief, positions) - FUNCTION)
            )
            turns.update(
                p
                for p in phrases(lower_words(text), STOCK_LENGTH)
                if own.intersection(p) - PRONOUNS
            )
    ordinary -= MUST_BE_GIVEN | TIMES | PRONOUNS | FUNCTION
    ordinary = {word for word in ordinary if not any(letter.isdigit() for letter in word)}
    links = Lexicon({}, _links([(cues, words & ordinary) for cues, words in lines]))
    free = Counter(word for cues, words in lines for word in words - links.linked_to(cues))
    risks = {
        word: round(1 - free[word] / (uses[word] + 1), 2)  # a rare word is never quite safe
        for word in sorted(ordinary)
        if free[word] >= _MIN_FREE_USES
    }
    most = {word: _MAX_RISK_IF_MANY for word in risks if free[word] >= _MANY_FREE_USES}
    often = max(_STOCK_SHARE * len(lines), 10)
    return Lexicon(
        {word: risk for word, risk in risks.items() if risk <= most.get(word, _MAX_RISK)},
        links.linked_words,
        sorted(" ".join(phrase) for phrase, count in turns.items() if count >= often),
    )


def _links(lines: Sequence[tuple[set[str], set[str]]]) -> dict[str, str]:
    cue_uses = Counter(cue for cues, _ in lines for cue in cues)
    word_uses = Counter(word for _, words in lines for word in words)
    pairs = Counter((cue, word) for cues, words in lines for cue in cues for word in words)
    links = defaultdict(list)
    for (cue, word), count in pairs.items():
        least = max(_LINK_SHARE, _LINK_LIFT * word_uses[word] / len(lines)) * cue_uses[cue]
        if count >= max(_LINK_USES, least):
            links[cue].append(word)
    return {cue: " ".join(sorted(words)) for cue, words in sorted(links.items())}


def _unfit(brief: Brief) -> frozenset[str]:
    """For a sober story. An illness must not be told as if somebody had died."""
    everything = range(len(brief.scenes))
    told = lower_words(f"{_known(brief, everything)} {_seen(brief, everything)}")
    return CHEERFUL | PARTING if DEATH.isdisjoint(told) else CHEERFUL


def vocabulary(lexicon: Lexicon, brief: Brief, position: int | None, sober: bool) -> Vocabulary:
    """For the sentence at `position`, or for the title if that is None."""
    positions = range(len(brief.scenes)) if position is None else [position]
    free, said = lexicon.free_words, split_words(_said(brief, positions))
    earlier = lower_words(_seen(brief, range(position or 0)))
    risks = dict.fromkeys(set(earlier) - MUST_BE_GIVEN - TIMES, _CALLBACK_RISK) | dict(free)
    risks |= dict.fromkeys(lexicon.linked_to(_cues(brief, positions)), _LINK_RISK)
    given = _given(brief, positions)
    exact = set(lower_words(f"{_seen(brief, positions)} {_known(brief, positions)}"))
    risks |= {word: min(risks.get(word, 1.0), _INFLECTION_RISK) for word in given}
    suggested = _suggested(brief, positions)
    # "Our heads" becomes "my head".
    risks = dict.fromkeys(map(singular, suggested), _INFLECTION_RISK) | risks
    risks |= dict.fromkeys((given & exact) | suggested | FUNCTION, 0.0)
    barred = PRONOUNS | _unfit(brief) - set(map(str.lower, said)) if sober else PRONOUNS
    for pronouns, people in GENDERS:
        if exact.isdisjoint(pronouns | people):
            barred |= pronouns
        else:
            risks |= dict.fromkeys(pronouns, 0.0)
    for word in barred:
        risks.pop(word, None)
    risks |= dict.fromkeys(VOICE_WORDS[brief.voice] - {"i"}, 0.0)

    names = {brief.place, brief.month, *(["I"] if brief.voice == "I" else [])}
    names |= {word for word in split_words(brief.topic) if not word.islower()}
    # A hint's names may have been typed in lower case.
    for word in said:
        if word.lower() not in FUNCTION | PRONOUNS:
            names |= {word} if word.lower() in free else {word, word[0].upper() + word[1:]}
    if position is not None:
        names.update(tagged := brief.scenes[position].people, first_names(tagged))
    return Vocabulary(risks, frozenset(names - {""}), lexicon.common[sober])
