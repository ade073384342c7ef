"""SmolVLM: a vision tower whose output the decoder reads as tokens."""

from functools import cached_property

import torch
from PIL import Image

from engine.nets.decoder import Decoder
from engine.nets.linear import Linear
from engine.nets.tower import VisionTower
from engine.nets.weights import Weights


class SmolVLM:
    def __init__(self, weights: Weights, *, trainable: bool = False) -> None:
        self._weights = weights
        self.tokenizer = weights.tokenizer
        added = self.tokenizer.get_added_tokens_decoder()
        self._control = {token.content: number for number, token in added.items()}
        self.decoder = Decoder(weights, trainable=trainable)

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids

    def control(self, *names: str) -> list[int]:
        """The ids of control tokens, which `encode` never gives."""
        return [self._control[name] for name in names]

    @cached_property
    def _tower(self) -> VisionTower:
        return VisionTower(self._weights, "model.vision_model", Image.Resampling.LANCZOS)

    @cached_property
    def _connect(self) -> Linear:
        return self._weights.linear("model.connector.modality_projection.proj")

    @torch.inference_mode()
    def see(self, image: Image.Image) -> torch.Tensor:
        """One untiled picture -> [tokens, width]. Each token is a square of patches."""
        tower, k = self._tower, self._weights.config["scale_factor"]
        patches = tower.look([image])[0]
        side = int(len(patches) ** 0.5) // k
        squares = patches.view(side, k, side, k, -1).transpose(1, 2)
        return self._connect(squares.reshape(side * side, -1))

    def question(self, picture: torch.Tensor, text: str) -> torch.Tensor:
        """The chat template's user turn about one picture, up to where the answer starts."""
        around = "<fake_token_around_image>"
        before = [*self.control("<|im_start|>"), *self.encode("User:")]
        before += self.control(around, "<global-img>")
        after = [*self.control(around), *self.encode(text), *self.control("<end_of_utterance>")]
        after += self.encode("\nAssistant:")
        embed = self.decoder.embed
        return torch.cat([embed(torch.tensor(before)), picture, embed(torch.tensor(after))])
