"""Stories beside stock transformers, taking turns, on the GPU if there is one.

    python -m tests.benchmarks.stories [FOLDER]

The peer reads five untiled photos and writes 100 tokens. We start from stored embeddings.
"""

import sys
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import torch

from engine.runtime import Runtime
from engine.story import Request, Shot
from engine.writers import load_writer
from tests.benchmarks.peer import Peer

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
ALONE = 4  # stories, after one that warms up
PROMPT = "Write a title, and a sentence for each photo, that tell a story."


def timed(work, *args):
    start = time.perf_counter()
    result = work(*args)
    return time.perf_counter() - start, result


def row(work, ours, theirs):
    print(f"| {work} | {ours:.3g} s | {theirs:.3g} s | {theirs / ours:.1f}x |", flush=True)


def compare(runtime, narrator, requests):
    """Takes as many of the `requests` as it needs."""
    on_gpu, count = runtime.device.torch.type == "cuda", narrator.at_once

    def ours(request):
        start, drafts = time.perf_counter(), []
        narrator.write(request, lambda d: d.sentences[0] and drafts.append(time.perf_counter()))
        return drafts[0] - start

    def stock(some):
        groups = [[shot.path for shot in request.shots] for request in some]
        peer.answer(groups, PROMPT, min_new_tokens=100, max_new_tokens=100)

    print(f"{runtime.device.report.name}, {runtime.device.report.precision}")
    if on_gpu:  # which also warms up to each new shape
        narrator.write_all(first := list(islice(requests, count)))
        print(f"Our peak GPU memory: {torch.cuda.max_memory_reserved() / 1e9:.1f} GB")
    peer = Peer(runtime)
    if on_gpu:
        stock(first)
    print("\n| Work | Albumtale | Stock transformers | Speed-up |\n|---|---|---|---|")
    times = [(*timed(ours, x), timed(stock, [x])[0]) for x in islice(requests, ALONE + 1)]
    whole, sentence, theirs = map(median, zip(*times[1:], strict=True))
    row("A story of five photos, warm", whole, theirs)
    print(f"| Its first sentence | {sentence:.3g} s | | |")

    batch = list(islice(requests, count))
    bulk, batched = (timed(work, batch)[0] / count for work in (narrator.write_all, stock))
    row(f"A story among {count}, the peer writing one at a time", bulk, theirs)
    row(f"A story among {count}, the peer batched too", bulk, batched)


def main(folder):
    paths, runtime = cycle(sorted(folder.rglob("*.jpg"))), Runtime()
    requests = iter(lambda: Request(runtime.embedded([*map(Shot, islice(paths, 5))])), None)
    compare(runtime, load_writer("narrator", runtime), requests)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else DATA / "vist-mini" / "images")
