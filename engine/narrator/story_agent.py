"""The story agent: writes a sentence per photo and a title, as the critics choose them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from engine.encoder import Encoder
from engine.errors import AlbumtaleError
from engine.habits import USUAL, Habits, capitalised
from engine.narrator.backend import Backend
from engine.narrator.brief import TITLE_CUE, Brief
from engine.narrator.critics import (
    false_sameness,
    fullness_score,
    idea_score,
    identity_score,
    likeness_scores,
    relevance_score,
    story_score,
    title_score,
    worn_score,
)
from engine.narrator.grammar import Grammar
from engine.narrator.ideas import as_one_sentence
from engine.narrator.lexicon import Lexicon, vocabulary
from engine.narrator.sampling import Candidate, Steps, sample_lines
from engine.narrator.taste import Taste
from engine.narrator.words import content_words, lower_words
from engine.nets.session import Ask, Thread

_CANDIDATES, _CANDIDATES_WITH_IDEA = 16, 10
_SHORTLIST = 4  # these are shown to SigLIP 2, which costs far more than reading words
_WITHIN_REACH = 1.5  # of the best on paper; likeness seldom makes up even 0.5
_BESIDE_IDEA = 6  # words
_SHUNNED = 0.4  # of the stock phrases, and of their commonest words
_TEMPERATURES = (0.8, 1.0, 1.3, 1.6, 2.0, 2.0, 2.0, 2.0)  # the next is tried if no line got through


@dataclass(frozen=True)
class Method:
    """The parts of the narrator. Each can be left out, to measure what it adds."""

    topic: bool = True
    ideas: bool = True
    update: bool = True
    relevance_critic: bool = True
    story_critic: bool = True


WHOLE = Method()


@dataclass(frozen=True)
class Assignment:
    brief: Brief
    sober: bool
    photos: np.ndarray  # embeddings
    rng: np.random.Generator


class StoryAgent:
    def __init__(
        self,
        backend: Backend,
        lexicon: Lexicon,
        encoder: Encoder,
        habits: Habits = USUAL,
        taste: Taste | None = None,
    ) -> None:
        self.backend, self.lexicon, self.encoder = backend, lexicon, encoder
        self.habits, self.taste = habits, taste or Taste()
        self.encode_word = lru_cache(maxsize=20_000)(backend.encode)


class Page:
    """One pass over a story, from the first sentence to the title."""

    def __init__(self, agent: StoryAgent, job: Assignment, method: Method) -> None:
        self._agent, self._job, self._method = agent, job, method
        self._habits = agent.habits.suited(job.brief.voice, job.sober)
        self._lexicon = agent.lexicon.freeing(self._habits.free_words)
        # Other ones in each story. Shunning them all would only make the next likeliest the cliché.
        stock = agent.lexicon.stock_phrases
        self._shunned = {tuple(phrase.split()) for phrase in stock if job.rng.random() < _SHUNNED}
        self._rested = {word for word in agent.lexicon.stock_words if job.rng.random() < _SHUNNED}
        # A learned voice has lengths and pet words of its own.
        self._house_style = agent.habits == USUAL
        self._thread = Thread()
        # Read only when the next line is needed, in one pass.
        self._unread = agent.backend.preamble + agent.backend.encode(job.brief.heading())

    def copy(self, position: int, sentence: str) -> None:
        """Put down a sentence that is already settled."""
        encode = self._agent.backend.encode
        self._unread += encode(self._job.brief.cue(position)) + encode(f" {sentence}")[:100]

    def sentence(self, position: int, others: Sequence[str]) -> Steps[tuple[str, np.ndarray]]:
        """The photo's sentence, and its embedding."""
        job, brief = self._job, self._job.brief
        # A learned voice's fixed phrases are put in around the line, out of the critics' sight.
        habits, fixed = self._habits, self._habits.beginning(position)
        plain = [habits.plain(other) for other in others]
        words = vocabulary(self._lexicon, brief, position, job.sober)
        cue, idea = brief.cue(position), brief.scenes[position].idea
        # A line that met the limit halfway through its idea would end in mid-air.
        roomy = replace(habits, longest=max(habits.longest, len(idea.split()) + _BESIDE_IDEA))
        grammar = Grammar(
            self._agent.encode_word, words, plain, habits=roomy if idea else habits, after=fixed
        )
        doubtful = false_sameness(brief, position, job.photos).difference(lower_words(idea))
        spent = (content_words(" ".join(plain)) | self._rested) - content_words(cue)
        tired = {*doubtful, *map(capitalised, doubtful), *(spent if self._house_style else ())}
        lines = yield from self._candidates(f"{cue} {fixed}".rstrip(), grammar, tired, idea)
        if not lines:  # every try followed the idea to a dead end
            self._job = replace(job, brief=brief.with_idea(position, ""))
            return (yield from self.sentence(position, others))

        def on_paper(line: str) -> float:
            score = 0.0
            if self._method.story_critic:
                score += self._agent.taste.appeal(lines[line])
                score += story_score(line, brief, position, plain)
                score += fullness_score(line) * self._house_style
                score += worn_score(line, self._shunned, idea) + idea_score(line, idea)
            if self._method.relevance_critic:
                score += relevance_score(line, words, brief, position)
                score += identity_score(line, brief.scenes[position].note, doubtful)
            return score

        marks = {line: on_paper(line) for line in lines}
        shortlist = sorted(marks, key=lambda line: -marks[line])[: _SHORTLIST * habits.vigilance]
        least = marks[shortlist[0]] - _WITHIN_REACH * habits.vigilance
        vectors = yield (shortlist := [line for line in shortlist if marks[line] >= least])
        seen = likeness_scores(vectors, job.photos[position])
        scores = np.array([marks[line] for line in shortlist])
        best = int((scores + seen * habits.vigilance * self._method.relevance_critic).argmax())
        chosen = lines[shortlist[best]]
        self._thread = chosen.thread
        # A line of several sentences ends with the line break that the next cue begins with.
        self._unread = list(chosen.tokens[-1:]) if habits.sentences == 1 else []
        return habits.framed(shortlist[best], position, len(brief.scenes)), vectors[best]

    def title(self, sentences: Sequence[str]) -> Steps[str]:
        brief = self._job.brief
        words = vocabulary(self._lexicon, brief, None, self._job.sober)
        grammar = Grammar(self._agent.encode_word, words, (), title=True)
        lines = yield from self._candidates(TITLE_CUE, grammar)
        return max(lines, key=lambda x: title_score(x, lines[x].fluency, brief, sentences))

    def _candidates(
        self, cue: str, grammar: Grammar, tired: Iterable[str] = (), idea: str = ""
    ) -> Steps[dict[str, Candidate]]:
        """There may be none only if there is an idea."""
        model = self._agent.backend
        tokens = [self._agent.encode_word(f" {word}")[0] for word in tired]
        start = yield Ask([self._thread], [self._unread + model.encode(cue)], only=True)
        draft = model.encode(f" {as_one_sentence(idea)}") if idea else []
        count = _CANDIDATES_WITH_IDEA if idea else _CANDIDATES
        for temperature in _TEMPERATURES[: 1 if idea else None]:
            lines = yield from sample_lines(
                start, grammar, count, temperature, self._job.rng, tokens, draft
            )
            if lines:
                return {model.decode(line.tokens).strip(): line for line in lines}
        if idea:
            self._thread = Thread(start.threads[0].slots[: len(self._thread.slots)])  # it has moved
            return {}
        raise AlbumtaleError("The narrator found no whole sentence for a photo: try another take.")
