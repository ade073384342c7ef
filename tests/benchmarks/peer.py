"""The narrator's model as stock transformers runs it, in bfloat16 where the device has that."""

import torch
import transformers

from engine import hub
from engine.photo import load_photo


class Peer:
    def __init__(self, runtime):
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        name, self.device = hub.NARRATOR.name, runtime.device
        self.model = transformers.AutoModelForImageTextToText.from_pretrained(
            name, dtype=self.device.dtype
        ).to(self.device.torch)
        self.processor = transformers.AutoProcessor.from_pretrained(name, do_image_splitting=False)
        self.processor.tokenizer.padding_side = "left"

    @torch.inference_mode()
    def answer(self, groups, prompt, **options):
        """One answer for each group of photos, all in one batch."""
        pictures = [[{"type": "image", "image": load_photo(p, 512)} for p in x] for x in groups]
        question = {"type": "text", "text": prompt}
        inputs = self.processor.apply_chat_template(
            [[{"role": "user", "content": [*some, question]}] for some in pictures],
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
        ).to(self.device.torch, self.device.dtype)
        assert inputs["pixel_values"].shape[1] == len(groups[0])  # no tiles
        tokens = self.model.generate(**inputs, use_cache=True, **options)
        answers = tokens[:, inputs["input_ids"].shape[1] :]
        return self.processor.batch_decode(answers, skip_special_tokens=True)
