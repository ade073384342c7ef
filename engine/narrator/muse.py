"""Choosing a story's ideas from the phrasebook."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, replace

from engine.narrator.brief import Brief, Scene
from engine.narrator.grammar import REPEAT
from engine.narrator.ideas import (
    BEST,
    Remark,
    Turn,
    arcs_on,
    is_aside,
    joined,
    remarks_on,
    share_in,
    turns,
)
from engine.narrator.mood import Mood
from engine.narrator.notes import UNCLEAR
from engine.narrator.sights import Sight
from engine.narrator.words import (
    GRIM,
    PRONOUNS,
    SORROW,
    content_words,
    lower_words,
    phrases,
    singular,
)

# An idea costs up to 1 by chance, and these on top. The cheapest is taken.
_NO_IDEA = 5.9
_PER_GRADE = 1.2  # below the best
_WORN = 6.0  # times the share of its turns that have been read elsewhere
_BROADER = 2.0  # for each step up the tree of sights
_ANY_DAY = 1.2  # if it was not written for this occasion
_ECHO = 0.5  # for each word that the story has elsewhere
_CROWDED = 2.0  # if it has two clauses, or too many words, for a sentence that must say more
_BARE = 1.5  # if it has one clause, in a sentence that says nothing else
_SAME_MANNER = 0.2  # for each other idea in that manner
_MET_AGAIN = 0.8  # if it introduces what the story has had already
_MOST_WORDS, _OWN_WORDS = 23, 7
# A story tires if its sentences are all built alike.
_MANNERS = [re.compile(x) for x in (r"^We ", r"\b(?:like an?|as if|as though) ", ", but ", ", so ")]
# What "I" cannot do or be.
_MANY = re.compile(
    r"\b(?:(?:of|among|between) us|(?:[Ww]e|us) (?:all|each|both|agreed|argued|debated|talked)"
    r"|each other|one another|together|[Oo]ur (?:group|conversation|talk))\b"
)
_INTRODUCING = frozenset({"a", "an", "came", "found", "spotted"})


@dataclass(frozen=True)
class Muse:
    """Chooses one story's ideas. Each idea draws its own lot, so a revised brief keeps most."""

    seed: str
    worn: AbstractSet[Turn] = frozenset()  # from the stories around, and the one to be replaced
    mood: Mood = Mood.ORDINARY

    def inspired(
        self, brief: Brief, sights: Sequence[Sight | None], kept: Iterable[int] = ()
    ) -> Brief:
        """With an idea for each photo that the user has said nothing about."""
        scenes, ends = list(brief.scenes), {0, len(brief.scenes) - 1}
        settled = {*kept, *(i for i, scene in enumerate(scenes) if scene.caption)}
        # An arc's part alone would leave a name no place.
        nameless_end = any(
            scenes[i].people and not any(self._remarks(brief, sights[i], scenes[i])) for i in ends
        )
        grim = self.mood or any(sight and sight.implied & GRIM for sight in sights)
        # It is not for an arc to say what the user has said, nor to end on a smile at a graveside.
        parts = {} if settled or brief.hint or nameless_end or grim else self._arc(brief)
        spoken_for = settled | ({0} if brief.hint else set())
        told = list(parts.values())
        for position, (scene, sight) in enumerate(zip(brief.scenes, sights, strict=True)):
            part, remark = parts.get(position, ""), ""
            if sight and position not in spoken_for and (scene.people or not _names(part, sight)):
                met = any(x and x.words & sight.words for x in sights[:position])
                # With no arc, the story agent opens and closes in words of its own.
                room = _MOST_WORDS - max(len(part.split()), _OWN_WORDS * (position in ends))
                remark = self._remark(brief, sight, scene, room, told, met)
            if scene.people and not remark:
                part = ""
            told.append(remark)
            time = "" if is_aside(remark) else scene.time
            scenes[position] = replace(scene, idea=joined(remark, part, position), time=time)
        return replace(brief, scenes=tuple(scenes))

    def _arc(self, brief: Brief) -> dict[int, str]:
        """By position: an opening, its closing, and a bridge over a photo that is unclear."""
        costs = {
            arc: _PER_GRADE * (BEST - grade) + self._cost(arc, brief)
            for arc, grade in arcs_on(brief.topic).items()
        }
        last, costs[""] = len(brief.scenes) - 1, _NO_IDEA
        if last == 0 or not (arc := min(costs, key=costs.__getitem__)):
            return {}
        *opening, bridge, closing = arc.split(" / ")  # an unknown occasion has no opening
        unclear = [i for i in range(1, last) if brief.scenes[i].note == UNCLEAR]
        return {0: "".join(opening), **dict.fromkeys(unclear[:1], bridge), last: closing}

    def _remarks(self, brief: Brief, sight: Sight | None, scene: Scene) -> Iterable[Remark]:
        remarks = remarks_on(sight, brief.topic, scene.people, sad=bool(self.mood))
        if self.mood is Mood.SOBER:  # which a happy day is now and then taken for
            return (x for x in remarks if SORROW.isdisjoint(lower_words(x.text)))
        return remarks

    def _remark(
        self, brief: Brief, sight: Sight, scene: Scene, room: int, told: Sequence[str], met: bool
    ) -> str:
        """`told` are the story's other ideas. `met` is whether it has come to such a thing yet."""
        said, own_turns = content_words(" ".join(told)) - content_words(sight.phrase), turns(told)
        manners = Counter(manner for idea in told for manner in _manners(idea))
        barred = {run for idea in told for run in phrases(lower_words(idea), REPEAT)}
        chosen, least = "", _NO_IDEA
        for remark, grade, steps, any_day in self._remarks(brief, sight, scene):
            cost = _PER_GRADE * (BEST - grade) + _BROADER * steps + _ANY_DAY * any_day
            if room < _MOST_WORDS:
                cost += _CROWDED * ("," in remark or len(remark.split()) > room)
            else:
                cost += _BARE * ("," not in remark)
            # Most are out of the running before their words are read.
            if cost >= least or phrases(lower_words(remark), REPEAT) & barred:
                continue
            cost += self._cost(remark, brief)
            cost += _ECHO * len(content_words(remark) & said)
            cost += _WORN * share_in(remark, own_turns)
            cost += _SAME_MANNER * sum(manners[manner] for manner in _manners(remark))
            cost += _MET_AGAIN * (met and _introduces(remark, sight))
            if cost < least:
                chosen, least = remark, cost
        return chosen

    def _cost(self, idea: str, brief: Brief) -> float:
        has_teller = not PRONOUNS.isdisjoint(lower_words(idea))
        if has_teller and (brief.voice == "neutral" or (brief.voice == "I" and _MANY.search(idea))):
            return float("inf")
        lot = random.Random(self.seed + idea).random()
        return lot + _WORN * share_in(idea, self.worn)


def _manners(idea: str) -> list[re.Pattern[str]]:
    return [manner for manner in _MANNERS if manner.search(idea)]


def _names(part: str, sight: Sight) -> bool:
    """Such as "We went to the beach", which needs no second clause about a beach."""
    return bool(sight.words) and sight.words <= set(map(singular, lower_words(part)))


def _introduces(remark: str, sight: Sight) -> bool:
    """Whether it says "a waterfall", or finds one."""
    words = [singular(word) for word in lower_words(remark)]
    first = next((i for i, word in enumerate(words) if word in sight.words), 0)
    return not _INTRODUCING.isdisjoint(words[:first])
