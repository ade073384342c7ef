"""Photo embeddings beside stock transformers and ONNX Runtime, taking turns.

    python -m tests.benchmarks.embeddings [FOLDER]

Needs the `benchmarks` extra. Every time runs from decoded pictures to vectors. transformers runs
in bfloat16 where the device has it, and else in float32. ONNX Runtime runs on the processor, and
ignores the variables that restrict torch's instruction set. A peer counts only if it is faithful.
"""

import logging
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic

from engine import hub
from engine.photo import load_photo
from engine.runtime import Runtime

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
PHOTOS, BATCH, TURNS = 24, 8, 3
FAITHFUL = 0.99  # the lowest cosine to float32


class Pooled(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.model = transformers.SiglipVisionModel.from_pretrained(hub.ENCODER.name)
        self.eval()

    def forward(self, pixels):
        return self.model(pixels).pooler_output


def stock(device, dtype):
    model = Pooled().to(device, dtype)
    return torch.inference_mode()(lambda pixels: model(pixels.to(device, dtype)).float().cpu())


def onnx(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda pixels: session.run(None, {"pixels": pixels.numpy()})[0]


def onnx_peers(example):
    with tempfile.TemporaryDirectory() as scratch:
        exact, small = Path(scratch, "float32.onnx"), Path(scratch, "int8.onnx")
        torch.onnx.export(Pooled(), (example,), exact, input_names=["pixels"], dynamo=False)
        quantize_dynamic(exact, small, op_types_to_quantize=["MatMul"], per_channel=True)
        return {"ONNX Runtime, float32": onnx(exact), "ONNX Runtime, int8": onnx(small)}


def contenders(runtime, images):
    """Each one's function from pictures to vectors, ours first, and the float32 vectors."""
    processor = transformers.AutoImageProcessor.from_pretrained(hub.ENCODER.name)

    def pixels(some):
        return processor(some, return_tensors="pt").pixel_values

    def embedder(model):
        return lambda some: np.concatenate([model(part) for part in pixels(some).split(BATCH)])

    device = runtime.device
    exact = embedder(stock(device.torch, torch.float32))(images)
    precision = str(device.dtype).removeprefix("torch.")
    peers = {f"transformers, {precision}": stock(device.torch, device.dtype)}
    peers |= onnx_peers(pixels(images[:BATCH]))
    ours = {"Albumtale": runtime.encoder.embed_photos}
    return ours | {name: embedder(model) for name, model in peers.items()}, exact


def milliseconds(embed, images):
    """For each picture, by the clock and in processor time."""
    start = time.perf_counter(), time.process_time()
    embed(images)
    return 1000 * np.subtract((time.perf_counter(), time.process_time()), start) / len(images)


def lowest_cosine(found, exact):
    return float(torch.cosine_similarity(torch.tensor(found), torch.tensor(exact)).min())


def main(folder):
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    transformers.logging.disable_progress_bar()
    paths = sorted(folder.rglob("*.jpg"))
    images = [load_photo(paths[i * len(paths) // PHOTOS], 512) for i in range(PHOTOS)]
    runtime = Runtime()
    embedders, exact = contenders(runtime, images)
    cosines = [lowest_cosine(embed(images), exact) for embed in embedders.values()]  # and warms up
    turns = [[milliseconds(embed, images) for embed in embedders.values()] for _ in range(TURNS)]
    times = np.median(turns, 0)
    print(f"{runtime.device.report.name}\n")
    print("| Embedder | ms | CPU ms | Lowest cosine | Our speed-up |\n|---|---|---|---|---|")
    for name, (clock, cpu), cosine in zip(embedders, times, cosines, strict=True):
        ratio = f"{clock / times[0, 0]:.2f}x" + (" (not faithful)" if cosine < FAITHFUL else "")
        print(f"| {name} | {clock:.1f} | {cpu:.1f} | {cosine:.4f} | {ratio} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else DATA / "vist-mini" / "images")
