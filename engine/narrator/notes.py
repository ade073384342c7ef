"""A short literal note per photo, of which only the details that SigLIP 2 confirms are kept."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from engine.encoder import Encoder
from engine.narrator.sampling import draw
from engine.narrator.words import DANGLING, MUST_BE_GIVEN, READING, content_words, with_inflections
from engine.nets.session import Session, Thread
from engine.nets.smolvlm import SmolVLM
from engine.photo import load_photo
from engine.runtime import PICTURE_SIZE

QUESTION = "Describe this photo in one short sentence."

_TEMPERATURES = (0.0, 0.8, 0.8)  # one reading of the photo for each
_MAX_TOKENS = 26
_OPENINGS = (" A", " An", " People", " Several", " Some")
# From here on the model lists the background or admires the scene.
_CLUTTER = re.compile(
    r", (?:with|surrounded|creating|showcasing|adding|featuring|set|which|while|possibly|likely)\b"
    r"| (?:is|are) (?:the main|shown|captured|visible|depicted|seen)\b| that$"
)
_BACKGROUND = re.compile(r"(?:.*)(,? (?:with|and|against) .* in the (?:background|distance).*)")
# Where a further detail begins. A note may be cut at any of these.
_DETAIL = re.compile(
    r"(?:,? (?:with|and|while|next to|in front of|near|holding|wearing|surrounded by|including))+ "
    r"|, (?=\w+ing )"
)
_MIN_WORDS = 4
_REMEMBERED = 500  # notes, so that a rewrite or another take need not look again
# What a detail must add to the cosine with the photo, to stay. The model's mistakes differ from
# one reading to the next, so a detail that another reading has too gets the benefit of the doubt.
_GAIN_IF_SEEN_TWICE, _GAIN_IF_SEEN_ONCE = -0.004, 0.006


@dataclass(frozen=True)
class Note:
    text: str
    vector: np.ndarray


class NoteTaker:
    def __init__(self, model: SmolVLM, encoder: Encoder) -> None:
        self._model, self._encoder = model, encoder
        self._recent: dict[bytes, Note] = {}
        self._openings = [model.encode(word)[0] for word in _OPENINGS]
        self._ends = {*model.encode("."), *model.control("<end_of_utterance>")}
        # Without capitals, digits or quotes, a note can hold neither a name nor a sign's text.
        banned = MUST_BE_GIVEN | READING
        self._plain = np.array(
            sorted(
                token
                for text, token in model.tokenizer.get_vocab().items()
                if token in self._ends
                or (re.fullmatch(r"Ġ?[a-z]+|[,-]|'s", text) and text[1:] not in banned)
            )
        )

    def take(
        self, paths: Sequence[Path], vectors: np.ndarray, on_step: Callable[[], None]
    ) -> list[Note]:
        """`vectors` are the photos' embeddings. `on_step` is called often, and may raise."""
        keys = [vector.tobytes() for vector in vectors]
        new = {key: i for i, key in enumerate(keys) if key not in self._recent}
        questions = []
        for i in new.values():
            on_step()
            picture = self._model.see(load_photo(paths[i], PICTURE_SIZE))
            questions.append(self._model.question(picture, QUESTION))
        readings = self._read(questions, on_step) if new else []
        for (key, i), texts in zip(new.items(), readings, strict=True):
            self._recent[key] = self._check(texts, vectors[i])
        notes = [self._recent[key] for key in keys]
        self._recent = dict(list(self._recent.items())[-_REMEMBERED:])
        return notes

    def _read(self, questions: list[torch.Tensor], on_step: Callable[[], None]) -> list[list[str]]:
        """Several readings of each photo, all in one batch."""
        session, ways = Session(self._model.decoder), len(_TEMPERATURES)
        threads, logits = session.extend([Thread()] * len(questions), questions)
        threads = [thread for thread in threads for _ in range(ways)]
        logits = logits.repeat_interleave(ways, 0)
        tokens: list[list[int]] = [[] for _ in threads]
        # A photo's notes depend on nothing else, so another take starts from the same facts.
        rngs = [np.random.default_rng(line % ways) for line in range(len(threads))]
        live = list(range(len(threads)))
        for step in range(_MAX_TOKENS):
            allowed = self._plain if step else np.array(self._openings)
            going = []
            for line, thread, row in zip(live, threads, logits.cpu().numpy(), strict=True):
                token = int(allowed[draw(row[allowed], _TEMPERATURES[line % ways], rngs[line])])
                if token not in self._ends:
                    tokens[line].append(token)
                    if not _CLUTTER.search(self._model.tokenizer.decode(tokens[line])):
                        going.append((line, thread))
            if not going:
                break
            on_step()
            live = [line for line, _ in going]
            threads, logits = session.extend([t for _, t in going], [tokens[i][-1:] for i in live])
        texts = self._model.tokenizer.decode_batch(tokens)
        return [texts[start : start + ways] for start in range(0, len(texts), ways)]

    def _check(self, readings: list[str], photo: np.ndarray) -> Note:
        """Take the reading that fits the photo best, then drop the details that do not help it."""
        whole = list(dict.fromkeys(map(tidy, readings)))
        vectors = self._encoder.embed_texts(whole)
        best = int((vectors @ photo).argmax())
        options = [*shortenings(whole[best]), whole[best]]
        vectors = np.vstack([self._encoder.embed_texts(options[:-1]), vectors[best]])
        fits = vectors @ photo
        witnesses = Counter(w for text in readings for w in with_inflections(content_words(text)))
        kept = 0
        for i in range(1, len(options)):
            detail = content_words(options[i]) - content_words(options[i - 1])
            twice = 2 * sum(witnesses[word] > 1 for word in detail) >= len(detail)
            if fits[i] - fits[kept] < (_GAIN_IF_SEEN_TWICE if twice else _GAIN_IF_SEEN_ONCE):
                break
            kept = i
        return Note(options[kept], vectors[kept])


def tidy(reading: str) -> str:
    """The reading as a sentence, without its background and any unfinished end."""
    text = _CLUTTER.split(reading)[0]
    if background := _BACKGROUND.fullmatch(text):
        text = text[: background.start(1)]
    words = text.strip(" ,-").split()
    while len(words) > 1 and words[-1] in DANGLING | {
        "in",
        "on",
        "to",
        "front",
        "next",
        "is",
        "are",
    }:
        words.pop()
    return " ".join(words).rstrip(",") + "."


def shortenings(note: str) -> list[str]:
    """The note without its last detail, its last two and so on, shortest first."""
    cuts = [note[: detail.start()] for detail in _DETAIL.finditer(note)]
    return [tidy(cut) for cut in cuts if len(cut.split()) >= _MIN_WORDS]
