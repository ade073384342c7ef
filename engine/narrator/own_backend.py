"""SmolVLM on our own forward pass: the stock model takes notes, and our adapter tells stories."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image

from engine.narrator import backend
from engine.narrator.notes import CLUTTER
from engine.narrator.sampling import draw
from engine.nets.adapter import Adapter
from engine.nets.session import Session, Thread
from engine.nets.smolvlm import SmolVLM


class OwnBackend:
    def __init__(self, model: SmolVLM, adapter: Adapter | None = None) -> None:
        self.model, self.adapter = model, adapter
        self.preamble = model.control("<|im_start|>")
        self._openings = np.array([model.encode(f" {word}")[0] for word in backend.OPENINGS])
        self._ends = {*model.encode("."), *model.control("<end_of_utterance>")}
        self._plain = np.array([*backend.plain_tokens(model.tokenizer.get_vocab()), *self._ends])
        self._plain = np.unique(self._plain)

    def encode(self, text: str) -> list[int]:
        return self.model.encode(text)

    def decode(self, tokens: Sequence[int]) -> str:
        return self.model.tokenizer.decode(list(tokens))

    def session(self) -> Session:
        return Session(self.model.decoder, self.adapter)

    def read(self, images: Sequence[Image.Image], on_step: backend.OnStep) -> list[list[str]]:
        questions = []
        for image in images:
            on_step()
            questions.append(self.model.question(self.model.see(image), backend.QUESTION))
        texts = self._answer(questions, on_step)
        return [texts[i : i + backend.READINGS] for i in range(0, len(texts), backend.READINGS)]

    def _answer(self, questions: list[torch.Tensor], on_step: backend.OnStep) -> list[str]:
        """All readings of all photos in one batch. A photo's first reading is the likeliest."""
        session, ways = Session(self.model.decoder), backend.READINGS
        threads, logits = session.extend([Thread()] * len(questions), questions)
        threads = [thread for thread in threads for _ in range(ways)]
        logits = logits.repeat_interleave(ways, 0)
        tokens: list[list[int]] = [[] for _ in threads]
        # Seeded by nothing else, so that another take starts from the same notes.
        rngs = [np.random.default_rng(line % ways) for line in range(len(threads))]
        live = list(range(len(threads)))
        for step in range(backend.READING_TOKENS):
            allowed = self._plain if step else self._openings
            going = []
            for line, thread, row in zip(live, threads, logits.cpu().numpy(), strict=True):
                temperature = backend.READING_TEMPERATURE if line % ways else 0
                token = int(allowed[draw(row[allowed], temperature, rngs[line])])
                if token not in self._ends:
                    tokens[line].append(token)
                    if not CLUTTER.search(self.decode(tokens[line])):
                        going.append((line, thread))
            if not going:
                break
            on_step()
            live = [line for line, _ in going]
            threads, logits = session.extend([t for _, t in going], [tokens[i][-1:] for i in live])
        return [self.decode(line) for line in tokens]
