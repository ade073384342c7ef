"""Any image-text model that `transformers` knows, shown a few examples instead of our adapter."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

import resources
from engine.device import Device
from engine.errors import AlbumtaleError
from engine.narrator.words import MUST_BE_GIVEN, READING
from engine.nets.session import Answer, Ask, Thread

_SAFELY = {"trust_remote_code": False, "local_files_only": True}
_QUESTION = "Describe this photo in one short sentence."
_OPENINGS = ("A", "An", "People", "Several", "Some")
_READINGS, _READING_TEMPERATURE, _READING_TOKENS = 5, 0.7, 26


class _Session:
    """A thread is its tokens. The cache holds the threads of the last call, one to a row."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._rows: dict[Thread, int] = {}
        self._cache: Any = None

    def extend(self, asks: Mapping[int, Ask]) -> dict[int, Answer]:
        return {lane: self._answer(ask.threads, ask.pieces) for lane, ask in asks.items()}

    @torch.inference_mode()
    def _answer(self, threads: Sequence[Thread], pieces: Sequence[Sequence[int]]) -> Answer:
        device = self._model.device
        longer = [Thread((*t.slots, *piece)) for t, piece in zip(threads, pieces, strict=True)]
        if all(thread in self._rows for thread in threads):
            self._cache.reorder_cache(torch.tensor([self._rows[t] for t in threads], device=device))
        else:
            self._cache, pieces = None, [thread.slots for thread in longer]
        ids = torch.tensor(pieces, device=device)
        output = self._model(input_ids=ids, cache=self._cache, use_cache=True, logits_to_keep=1)
        self._cache, self._rows = output.cache, {thread: row for row, thread in enumerate(longer)}
        found = output.logits[:, -1].float().log_softmax(-1).cpu().numpy()
        return Answer(longer, found, np.empty((len(longer), 0)))  # no critic has learned its states


class HubBackend:
    lanes = 1

    def __init__(self, folder: Path, device: Device) -> None:
        try:
            import transformers

            transformers.logging.set_verbosity_error()
            transformers.logging.disable_progress_bar()
            self._processor = transformers.AutoProcessor.from_pretrained(folder, **_SAFELY)
            self._model = transformers.AutoModelForImageTextToText.from_pretrained(
                folder, dtype=device.dtype, use_safetensors=True, **_SAFELY
            ).to(device.torch)
        except ImportError as error:
            raise AlbumtaleError('Other models need an extra: pip install ".[models]".') from error
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise AlbumtaleError(f"{folder} is no image-text model that we run: {cause}") from error
        tokenizer = self._tokenizer = self._processor.tokenizer
        if self.decode([*self.encode(" a"), *self.encode("."), *self.encode(" a")]) != " a. a":
            raise AlbumtaleError(f"The tokenizer in {folder} adds spaces, which is not supported.")
        if hasattr(self._processor.image_processor, "do_image_splitting"):
            self._processor.image_processor.do_image_splitting = False  # a note needs no tiles
        examples = (resources.ROOT / "prompts" / "examples.txt").read_text("utf-8")
        start = [] if tokenizer.bos_token_id is None else [tokenizer.bos_token_id]
        self.preamble = start + self.encode(examples + "\n")
        self._plain = _plain_tokens(tokenizer.get_vocab())
        self._openings = [self.encode(s + word)[0] for word in _OPENINGS for s in ("", " ")]

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)

    def decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(list(tokens), skip_special_tokens=True)

    def session(self, lanes: int) -> _Session:
        return _Session(self._model)

    def read(self, image: Image.Image) -> list[str]:
        """A few independent descriptions."""
        content = [{"type": "image", "image": image}, {"type": "text", "text": _QUESTION}]
        inputs = self._processor.apply_chat_template(
            [{"role": "user", "content": content}],
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
        ).to(self._model.device, self._model.dtype)
        start = inputs["input_ids"].shape[1]
        torch.manual_seed(0)
        answers = self._model.generate(
            **inputs,
            do_sample=True,
            temperature=_READING_TEMPERATURE,
            min_p=0.1,
            num_return_sequences=_READINGS,
            max_new_tokens=_READING_TOKENS,
            eos_token_id=self.encode("."),
            prefix_allowed_tokens_fn=lambda _, x: self._plain if len(x) > start else self._openings,
        )
        return [self.decode(answer[start:].tolist()).partition(".")[0] for answer in answers]


def _plain_tokens(vocabulary: Mapping[str, int]) -> list[int]:
    """The tokens of a note after its first. With no capitals, digits or quotes among them, a note
    has no natural way to give a name or a sign's text."""
    banned, plain = MUST_BE_GIVEN | READING, re.compile(r"[Ġ▁]?[a-z]+|[,.-]|'s")
    return sorted(
        token
        for text, token in vocabulary.items()
        if plain.fullmatch(text) and not (text[0] in "Ġ▁" and text[1:] in banned)
    )
