"""SmolVLM's language model on our own forward pass, with an adapter merged in."""

from collections.abc import Sequence

from engine.nets.session import Session
from engine.nets.smolvlm import SmolVLM

CPU_LANES, GPU_LANES = 8, 32


class OwnBackend:
    def __init__(self, model: SmolVLM) -> None:
        self._model, self.preamble = model, model.start
        self.lanes = CPU_LANES if model.decoder.device.type == "cpu" else GPU_LANES

    def encode(self, text: str) -> list[int]:
        return self._model.encode(text)

    def decode(self, tokens: Sequence[int]) -> str:
        return self._model.tokenizer.decode(list(tokens))

    def session(self, lanes: int) -> Session:
        return Session(self._model.decoder, lanes)
