"""Stories and embeddings beside stock transformers, taking turns.

The peer runs in bfloat16 where the device has it, and else in float32.

python -m tests.benchmarks.models [FOLDER]
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import torch
import transformers

from engine import hub
from engine.photo import load_photo
from engine.runtime import Runtime
from engine.story import Request, Shot
from engine.writers import load_writer

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
STORIES = 3
PROMPT = "Write a title, and a sentence for each photo, that tell a story."


def timed(work, *args):
    start = time.perf_counter()
    result = work(*args)
    return time.perf_counter() - start, result


def row(work, ours, theirs, unit="s"):
    print(
        f"| {work} | {ours:.3g} {unit} | {theirs:.3g} {unit} | {theirs / ours:.2f}x |", flush=True
    )


@torch.inference_mode()
def embeddings(runtime, images):
    name, device = hub.ENCODER.name, runtime.device
    model = transformers.SiglipVisionModel.from_pretrained(name).to(device.torch)
    processor = transformers.AutoImageProcessor.from_pretrained(name)

    def stock(some):
        pixels = processor(some, return_tensors="pt").pixel_values.to(device.torch, model.dtype)
        return torch.cat([model(part).pooler_output for part in pixels.split(8)]).float().cpu()

    exact = torch.nn.functional.normalize(stock(images)).numpy()
    model.to(device.dtype)
    times = [[timed(f, images)[0] for f in (runtime.encoder.embed_photos, stock)] for _ in range(4)]
    ours, theirs = (1000 * median(column[1:]) / len(images) for column in zip(*times, strict=True))
    cosine = (runtime.encoder.embed_photos(images) * exact).sum(1).min()
    row(f"An embedding (lowest cosine to float32: {cosine:.4f})", ours, theirs, "ms")


@torch.inference_mode()
def stories(runtime, paths):
    name, device = hub.NARRATOR.name, runtime.device
    model = transformers.AutoModelForImageTextToText.from_pretrained(name, dtype=device.dtype)
    model.to(device.torch)
    processor = transformers.AutoProcessor.from_pretrained(name, do_image_splitting=False)
    narrator = load_writer("narrator", runtime)

    def stock(request):
        content = [{"type": "image", "image": load_photo(s.path, 512)} for s in request.shots]
        inputs = processor.apply_chat_template(
            [{"role": "user", "content": [*content, {"type": "text", "text": PROMPT}]}],
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
        ).to(device.torch, device.dtype)
        assert inputs["pixel_values"].shape[1] == 5
        model.generate(**inputs, min_new_tokens=100, max_new_tokens=100, use_cache=True)

    def ours(request):
        start, drafts = time.perf_counter(), []
        narrator.write(request, lambda d: d.sentences[0] and drafts.append(time.perf_counter()))
        return drafts[0] - start

    times = []
    for start in range(0, 5 * (STORIES + 1), 5):
        shots = [Shot(path) for path in paths[start : start + 5]]
        stored = zip(shots, runtime.embeddings(shots), strict=True)
        request = Request(tuple(replace(shot, embedding=vector) for shot, vector in stored))
        times.append((*timed(ours, request), timed(stock, request)[0]))
    whole, first, theirs = map(median, zip(*times[1:], strict=True))  # the first warms up
    row("A story of five photos, warm", whole, theirs)
    print(f"| Its first sentence | {first:.3g} s | | |")


def main():
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else DATA / "vist-mini" / "images"
    paths = sorted(folder.rglob("*.jpg"))[: 5 * (STORIES + 1)]
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    runtime = Runtime()
    print(f"{runtime.device.report.name}, {runtime.device.report.precision}\n")
    print("| Work | Albumtale | Stock transformers | Speed-up |\n|---|---|---|---|")
    embeddings(runtime, [load_photo(path, 512) for path in paths[:24]])
    stories(runtime, paths)


if __name__ == "__main__":
    main()
