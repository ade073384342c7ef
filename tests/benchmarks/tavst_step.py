"""A TAVST training step beside the plain version that the tests hold it to.

    python -m tests.benchmarks.tavst_step

A step's cost depends on when the model ends its sentences, so random weights would mislead. This
takes the starter, pads it with zeros to the paper's sizes, and trains on stories drawn from it.
"""

import time
from dataclasses import replace
from functools import partial
from statistics import median

import torch

import resources
from engine.device import choose_device
from engine.recurrent.trained import Trained
from engine.recurrent.vocabulary import Vocabulary
from engine.recurrent.writer import RecurrentWriter
from engine.runtime import Runtime
from engine.story import Request, Shot
from engine.tavst.model import Tavst
from tests.training.tavst.plain import plain_loss
from training.run import Batch
from training.tavst.objective import Objective
from training.tavst.recipe import TavstRecipe
from training.tavst.train import meteor_reward

REPEATS = 2


def widened(starter):
    """The same function at twice the width and vocabulary: every other number is the starter's."""
    small, recipe = starter.model.shape, TavstRecipe()
    sizes = {name: 2 * getattr(small, name) for name in ("hidden", "embedding", "words")}
    model = Tavst(replace(small, **sizes, max_words=recipe.max_words, dropout=0, noise=0))
    for name, wide in model.state_dict().items():
        narrow = starter.model.state_dict()[name]
        every = [slice(None, None, w // n) for w, n in zip(wide.shape, narrow.shape, strict=True)]
        wide.fill_(-20 if name.endswith("word_bias") else 0)[tuple(every)] = narrow
    return model, Vocabulary([word for word in starter.words.words for _ in range(2)])


@torch.no_grad()
def drawn_batch(model, words, starter):
    features = starter.from_photos(torch.randn(64 * 5, model.shape.features)).view(64, 5, -1)
    cue, titles = model.plan(features.to(model.standardise.mean))
    sentences = model.decoder.write(cue, sample=True)[0]
    return Batch(features.to(sentences.device), sentences, titles, words.decode(sentences))


def step_seconds(loss, optimizer, dtype, device, cache_casts):
    start = time.perf_counter()
    with torch.autocast(device.type, dtype, dtype != torch.float32, cache_enabled=cache_casts):
        total = loss()
    total.backward()
    optimizer.step()
    optimizer.zero_grad()
    total.item()  # waits for a GPU
    return time.perf_counter() - start


def story_seconds(starter):
    writer, times = RecurrentWriter(starter, Runtime()), []
    for photos in starter.from_photos(torch.randn(100, starter.model.shape.features)).split(5):
        request = Request(tuple(Shot(resources.ROOT, photo.numpy()) for photo in photos))
        start = time.perf_counter()
        writer.write(request)
        times.append(time.perf_counter() - start)
    return median(times)


def main():
    torch.manual_seed(0)
    device, starter = choose_device(), Trained.load(resources.ROOT / "tavst", Tavst)
    story = story_seconds(starter)
    model, words = widened(starter)
    reward = partial(meteor_reward, words)
    objective = Objective(model, TavstRecipe(), reward).to(device.torch)
    optimizer = torch.optim.AdamW(objective.parameters(), lr=0, fused=True)
    batches = [drawn_batch(model, words, starter) for _ in range(REPEATS + 1)]
    timed = partial(step_seconds, optimizer=optimizer, device=device.torch)
    print(f"Batch 64, hidden {model.shape.hidden}, {len(words)} words, two iterative updates.\n")
    print("| Step | Precision of both | Plain (s) | Ours (s) | Ratio |\n|---|---|---|---|---|")
    for name, alpha in (("MLE", 0), ("RL", 0.8)):
        plain, ours = [], []
        for batch in batches:
            reference = partial(plain_loss, objective, batch, alpha, reward)
            plain.append(timed(reference, dtype=device.dtype, cache_casts=True))
            real = lambda: objective.joint(batch, alpha)["loss"]  # noqa: B023, E731
            ours.append(timed(real, dtype=device.dtype, cache_casts=False))
        slow, fast = median(plain[1:]), median(ours[1:])
        print(
            f"| {name} | {device.report.precision} | {slow:.2f} | {fast:.2f} | {slow / fast:.1f}x |"
        )
    print(f"\nOne story by the starter, from stored embeddings: {1000 * story:.0f} ms.")


if __name__ == "__main__":
    main()
