"""SmolVLM's language model on our own forward pass, with an adapter merged in."""

from collections.abc import Sequence
from functools import cached_property

from engine.nets.session import Session
from engine.nets.smolvlm import SmolVLM

CPU_LANES, GPU_LANES = 8, 32


class OwnBackend:
    def __init__(self, model: SmolVLM) -> None:
        self._model, self.preamble = model, model.start
        self._on_processor = model.decoder.device.type == "cpu"
        self.lanes = CPU_LANES if self._on_processor else GPU_LANES

    def encode(self, text: str) -> list[int]:
        return self._model.encode(text)

    def decode(self, tokens: Sequence[int]) -> str:
        return self._model.tokenizer.decode(list(tokens))

    def session(self, lanes: int) -> Session:
        if self._on_processor or lanes > self.lanes:
            return Session(self._model.decoder, lanes)
        return self._lasting

    @cached_property
    def _lasting(self) -> Session:
        """A GPU keeps one, with its graphs. A story's first question clears its lane."""
        return Session(self._model.decoder, self.lanes)
