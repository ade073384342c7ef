"""The two critics that choose among candidates. Scores are on one scale, and higher is better."""

import re
from collections.abc import Sequence

import numpy as np

from engine.narrator.brief import Brief
from engine.narrator.ideas import is_aside, share_in, turns
from engine.narrator.lexicon import STOCK_LENGTH, Vocabulary
from engine.narrator.notes import subject_of
from engine.narrator.words import (
    FUNCTION,
    PRONOUNS,
    content_words,
    first_names,
    lower_words,
    phrases,
    with_inflections,
)

_LIKENESS = 25.0  # per unit of cosine; candidates differ by about 0.03
_CLAIM = 0.4
_OFF_SUBJECT = 0.7
_FALSE_LINK = 1.5
_MISTAKEN_IDENTITY = 4.0
_SAME_SUBJECT = 0.88  # cosine; two houses, or two men, mostly come to less
_TITLE_FLUENCY = 3.5  # per unit of mean log probability
_NO_SUBJECT = 2.5  # in a title that is only a turn of phrase: "A Little Hard to Forgive"
_CAPTION = 0.12
_ECHO = 0.4
_SAME_TURN = 0.8
_WORN = 1.2
_IDEA = 3.0
_STUTTER = 2.2
_MISPLACED = 2.5
_FACT = 0.6
_PERSON = 5.0
_PER_WORD, _ENOUGH_WORDS, _TELLER = 0.15, 15, 0.5
_MISTAKEN_GRIEF = 8.0

# These say that a photo shows the same kind of thing as the one before.
_REFERS_BACK = re.compile(
    r"^(?:It|They|More)\b|\b(?:[Aa]nother|(?:next|last|[Tt]his|\w+er) one|of them|bigger|smaller)\b"
)
# Beside a name, this is likely to be that very person: "Ana smiled at the bride".
_SOMEBODY_ELSE = re.compile(
    r"\b[Tt]he (?:\w+ )?(?:baby|boy|bride|child|girl|graduate|groom|man|newborn|toddler|woman)\b"
)
_SAMENESS = frozenset({"it", "its", "they", "them", "still", "again", "once", "another"})
_PARTING = re.compile(r"\b(?:goodbyes?|farewell|respects) to (?:the|an?|our|my) (\w+)")
_RELATING = FUNCTION - {"a", "an", "and", "of", "the", "to"}
_OPENERS = {"began", "begin", "started", "start", "opened", "first"}
_CLOSERS = {"ended", "end", "finished", "finish", "last", "finally", "final", "closed", "lastly"}


def relevance_score(line: str, vocabulary: Vocabulary, brief: Brief, position: int) -> float:
    """Is the line true to its notes? It should name this one's subject, and claim nothing else."""
    words, scene = content_words(line), brief.scenes[position]
    score = -_CLAIM * sum(vocabulary.risks.get(word, 0.0) for word in words)
    subject = with_inflections(subject_of(scene.note))
    anything = with_inflections(content_words(f"{scene.note} {scene.caption}"))
    if not scene.people:
        score -= _OFF_SUBJECT * (words.isdisjoint(subject) + words.isdisjoint(anything))
    elif _SOMEBODY_ELSE.search(line) and not _SOMEBODY_ELSE.search(scene.caption + scene.idea):
        score -= _MISTAKEN_IDENTITY
    before = content_words(brief.scenes[position - 1].note if position else "")
    links = {*_REFERS_BACK.findall(line)}.difference(_REFERS_BACK.findall(scene.idea))
    if subject.isdisjoint(before) and links:
        score -= _FALSE_LINK
    return score


def likeness_scores(lines: np.ndarray, photo: np.ndarray) -> np.ndarray:
    """Is each line true to the photo itself? Both are embeddings."""
    return _LIKENESS * lines @ photo


def false_sameness(brief: Brief, position: int, photos: np.ndarray) -> frozenset[str]:
    """Words that would take this photo's subject for the last one's, when that is in doubt.

    Two notes that say "a house" need not mean one house: the photos must look alike too.
    """
    if position == 0 or photos[position] @ photos[position - 1] >= _SAME_SUBJECT:
        return frozenset()
    subject = with_inflections(subject_of(brief.scenes[position].note))
    before = content_words(brief.scenes[position - 1].note)
    return frozenset() if subject.isdisjoint(before) else _SAMENESS


def identity_score(line: str, note: str, doubtful: frozenset[str]) -> float:
    """A line that names its subject may well call it "it" afterwards."""
    unnamed = content_words(line).isdisjoint(with_inflections(subject_of(note)))
    return -_MISTAKEN_IDENTITY * (unnamed and not doubtful.isdisjoint(lower_words(line)))


def story_score(line: str, brief: Brief, position: int, others: Sequence[str]) -> float:
    """Does the sentence belong at this place of this story? `others` are those written so far."""
    words, scene = lower_words(line), brief.scenes[position]
    content, last = content_words(line), len(brief.scenes) - 1
    own = content - content_words(scene.idea)  # an arc's closing is meant to echo its opening
    # A caption in the past tense is no story.
    score = -_CAPTION * len(phrases(words, 4) & phrases(lower_words(scene.note), 4))
    score -= _STUTTER * sum(words.count(word) - 1 for word in content)
    # Nobody takes leave of the cake at a funeral.
    mourned = set(_PARTING.findall(line)) - content_words(f"{brief.hint} {scene.caption}")
    score -= _MISTAKEN_GRIEF * bool(mourned)
    for other in others:
        before = lower_words(other)
        score -= _ECHO * len(phrases(words, 3) & phrases(before, 3))
        score -= _ECHO * ((words[:1] == before[:1]) / 2 + (words[:2] == before[:2]))
        score -= _SAME_TURN * len(own & content_words(other) - content_words(scene.note))
        score -= _ECHO * sum(
            bool(f) and f in line and f in other for f in (brief.place, brief.month)
        )
    if position > 0:
        score -= _MISPLACED * len(own & _OPENERS)
    if position < last:
        score -= _MISPLACED * len(own & _CLOSERS)
    if position == 0:
        occasion = (brief.hint or brief.topic, brief.place)
        score += _FACT * sum(not content.isdisjoint(content_words(fact)) for fact in occasion)
    named = [set(words).issuperset(lower_words(name)) for name in first_names(scene.people)]
    return score + _PERSON * (float(np.mean(named)) if named else 0.0)


def fullness_score(line: str) -> float:
    """The safest line is short, and has nobody in it."""
    words = lower_words(line)
    return _PER_WORD * min(len(words), _ENOUGH_WORDS) + _TELLER * bool(PRONOUNS & set(words))


def idea_score(line: str, idea: str) -> float:
    """A line that strays from its idea seldom finds a better one."""
    words, given = lower_words(line), lower_words(idea)
    led_in = is_aside(idea) and words[1:2] != given[1:2]
    # The point comes last, and "under gray clouds" after it spoils it.
    tacked_on = bool(given) and given[-1] in words and words[-1] != given[-1]
    return _IDEA * share_in(idea, turns([line])) - _FALSE_LINK * (led_in + tacked_on)


def worn_score(line: str, shunned: set[tuple[str, ...]], idea: str = "") -> float:
    """The likeliest line is often a cliché, which an album of many stories would repeat."""
    own = phrases(lower_words(line), STOCK_LENGTH) - phrases(lower_words(idea), STOCK_LENGTH)
    return -_WORN * len(own & shunned) ** 0.5


def title_score(line: str, fluency: float, brief: Brief, sentences: Sequence[str]) -> float:
    """Is the title short, and about this story?"""
    words, content = lower_words(line), content_words(line)
    told = with_inflections(content_words(" ".join([*sentences, brief.topic, brief.hint])))
    score = _TITLE_FLUENCY * fluency - _STUTTER * sum(words.count(word) - 1 for word in content)
    score -= _FALSE_LINK * len(content - told) + _FACT * (not 2 <= len(words) <= 6)
    # Two things from different photos make a false title: "Puffins in the Harbor".
    for i, word in enumerate(words):
        rest = set(words[i + 1 :]) & content
        facts = content_words(f"{brief.place} {brief.month} {brief.hint} {brief.topic}")
        if word in _RELATING and rest.isdisjoint(facts):
            notes = (with_inflections(content_words(scene.note)) for scene in brief.scenes)
            score -= _FALSE_LINK * (not any(content <= note for note in notes))
    score -= _FALSE_LINK * (content <= content_words(brief.topic))  # it would fit any such story
    subjects = [brief.topic, brief.hint, brief.place, *(scene.note for scene in brief.scenes)]
    score -= _NO_SUBJECT * content.isdisjoint(with_inflections(content_words(" ".join(subjects))))
    return score + _FACT * sum(
        not content.isdisjoint(content_words(fact)) for fact in (brief.hint, brief.place)
    )
