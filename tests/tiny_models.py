"""SigLIP 2 and SmolVLM in miniature, with random weights, saved by `transformers` itself."""

from dataclasses import dataclass
from pathlib import Path

import pytest

_CONTROL = ["<pad>", "<eos>", "<|im_start|>", "<end_of_utterance>"]
_CONTROL += ["<fake_token_around_image>", "<global-img>", "<image>"]
_VOCABULARY = 900
_TOWER = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
}


@dataclass(frozen=True)
class Folders:
    encoder: Path
    base: Path
    writer: Path


def _tokenizer():
    from tokenizers import ByteLevelBPETokenizer

    from training.narrator.examples import CORPUS, read_corpus

    texts = [" ".join(e.sentences) + e.brief.cue(0) for e in read_corpus(CORPUS)[::4]]
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, _VOCABULARY, special_tokens=_CONTROL, show_progress=False)
    return tokenizer


def _models():
    import transformers as t

    vision = _TOWER | {"image_size": 64, "patch_size": 16}
    text = _TOWER | {"vocab_size": _VOCABULARY, "pad_token_id": 0}
    text |= {"bos_token_id": 2, "eos_token_id": 1}
    llama = text | {"model_type": "llama", "num_attention_heads": 4, "num_key_value_heads": 2}
    smolvlm = t.SmolVLMConfig(
        vision_config=vision,
        text_config=llama | {"head_dim": 8, "initializer_range": 0.2},
        scale_factor=2,
        image_token_id=_CONTROL.index("<image>"),
        pad_token_id=0,
        tie_word_embeddings=False,
    )
    siglip = t.SiglipConfig(text_config=text, vision_config=vision)
    return t.SiglipModel(siglip), t.SmolVLMForConditionalGeneration(smolvlm)


def use(folders, monkeypatch):
    monkeypatch.setenv("ALBUMTALE_ENCODER", str(folders.encoder))
    monkeypatch.setenv("ALBUMTALE_NARRATOR_BASE", str(folders.base))


@pytest.fixture(scope="session")
def tiny_folders(tmp_path_factory):
    import torch

    from engine.runtime import Runtime
    from training.narrator.train import train_narrator

    root = tmp_path_factory.mktemp("tiny")
    folders = Folders(root / "encoder", root / "base", root / "writer")
    torch.manual_seed(0)
    tokenizer = _tokenizer()
    for model, folder in zip(_models(), (folders.encoder, folders.base), strict=True):
        model.save_pretrained(folder)
        tokenizer.save(str(folder / "tokenizer.json"))
    with pytest.MonkeyPatch.context() as monkeypatch:
        use(folders, monkeypatch)
        train_narrator(None, folders.writer, Runtime(), max_steps=1)
    return folders


@pytest.fixture
def tiny_models(tiny_folders, monkeypatch):
    """Swaps in the tiny models, here and in child processes. Gives the folder of a tiny writer."""
    use(tiny_folders, monkeypatch)
    return tiny_folders.writer
