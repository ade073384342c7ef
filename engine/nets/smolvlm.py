"""SmolVLM's language model and its tokenizer. Its vision tower is not used."""

from engine.nets.adapter import Adapter
from engine.nets.decoder import Decoder
from engine.nets.weights import Weights


class SmolVLM:
    def __init__(self, weights: Weights, merged: Adapter | None = None) -> None:
        self.tokenizer = weights.tokenizer
        self.start = [self.tokenizer.get_vocab()["<|im_start|>"]]  # which `encode` never gives
        self.decoder = Decoder(weights, merged)

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids
