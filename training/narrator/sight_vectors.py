"""Rebuilds the sights' embeddings: `python -m training.narrator.sight_vectors`."""

from engine import prompt_vectors
from engine.narrator import sights
from engine.runtime import Runtime


def main() -> None:
    encoder, texts = Runtime().encoder, sights.prompts()
    key = prompt_vectors.key_of(encoder.fingerprint, texts)
    prompt_vectors.write(sights.VECTORS, key, encoder.embed_texts(texts))


if __name__ == "__main__":
    main()
