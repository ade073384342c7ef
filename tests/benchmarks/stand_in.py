"""The `stories` benchmark for a GPU that cannot get the pretrained weights.

    python -m tests.benchmarks.stand_in record KIT    # where the weights are
    python -m tests.benchmarks.stand_in replay KIT    # on the GPU

The narrator's work depends on what its models answer, so random weights alone would mislead. The
kit, of a few megabytes, has what the real ones answered. A replay runs every pass on random weights
of the same shapes, then puts those answers in their place, and fails unless it ends at the same
stories. A kit is a pickle: replay only your own.
"""

import gc
import lzma
import pickle
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import chdir
from itertools import cycle
from pathlib import Path

import numpy as np
import torch
import transformers
from safetensors.torch import save_file

from engine import hub
from engine.device import choose_device
from engine.encoder import Encoder
from engine.narrator.own_backend import GPU_LANES, OwnBackend
from engine.narrator.taste import Taste
from engine.nets.session import Session
from engine.photo import load_photo
from engine.runtime import PICTURE_SIZE, Runtime
from engine.story import Request, Shot
from engine.writers import load_writer
from tests.benchmarks.stories import ALONE, DATA, compare

SIZES = [GPU_LANES, *[1] * (ALONE + 1), GPU_LANES]  # as `compare` asks for them
PEER_PHOTOS = 10  # it keeps nothing of a photo, so they may repeat
NEAR = 5.0  # a token whose log probability is further from the best is never drawn


class Watched(np.ndarray):
    """Log probabilities that note which of them could have been drawn."""

    def __getitem__(self, index):
        found = self.view(np.ndarray)[index]
        if self.ndim == 2:
            found = found.view(Watched)
            found.row, found.noted = index, self.noted
        elif isinstance(index, np.ndarray):
            near = found >= found.max() - NEAR
            self.noted += [(self.row, *pair) for pair in zip(index[near], found[near], strict=True)]
        return found


def tap(tape, recording):
    """Note what the models answer, or answer so."""
    asked = Counter()
    begin, extend, appeal = OwnBackend.session, Session.extend, Taste.appeal
    embed = Encoder.embed_texts

    def begun(self, *args):
        asked["sessions"] += 1
        return begin(self, *args)

    def extended(self, asks):
        answers = extend(self, asks)
        for lane, answer in answers.items():
            asked[story := (asked["sessions"], lane)] += 1
            if recording:
                watched = answer.log_probabilities.view(Watched)
                watched.noted = tape[story, asked[story]] = []
                object.__setattr__(answer, "log_probabilities", watched)
            else:
                rows, tokens, values = tape[story, asked[story]]
                answer.log_probabilities[rows, tokens] = values
        return answers

    def appealed(self, line):
        return tape.setdefault((line.tokens, line.log_probability), appeal(self, line))

    def embedded(self, texts):
        found = zip(texts, embed(self, texts), strict=True)
        return np.float32([tape.setdefault(text, np.int16(x * 200)) for text, x in found]) / 200

    OwnBackend.session, Session.extend = begun, extended
    Taste.appeal, Encoder.embed_texts = appealed, embedded


def record(kit):
    runtime, tape = Runtime(), {}
    narrator = load_writer("narrator", runtime)
    # The timed stories come last, from the photos that were not used in tuning.
    paths = [*sorted(DATA.glob("trip/**/*.jpg")), *sorted(DATA.glob("albums/**/*.jpg"))]
    paths = [path for path in paths if "chopped" not in path.name]
    paths = (paths + sorted(DATA.glob("vist-mini/**/*.jpg")))[-5 * sum(SIZES) :]
    photos = np.float16(runtime.embeddings([*map(Shot, paths)]))
    requests = iter(requests_of(photos, paths))
    tap(tape, recording=True)
    stories = [narrator.write_all([next(requests) for _ in range(size)]) for size in SIZES]
    for key, noted in tape.items():
        if isinstance(noted, list):
            columns = np.array(noted).reshape(-1, 3).T
            tape[key] = *columns[:2].astype(np.uint16), columns[2].astype(np.float32)
    files = {}
    for model in hub.MODELS:
        for path in runtime.fetch(model.name).iterdir():
            if path.stat().st_size < 4e6:  # settings, a tokenizer and embedded prompts
                files[model.name, path.name] = path.read_bytes()
    marks = {model.name: runtime.weights(model.name).fingerprint for model in hub.MODELS}
    kit.mkdir(parents=True, exist_ok=True)
    for i, path in enumerate(paths[:PEER_PHOTOS]):
        load_photo(path, PICTURE_SIZE).save(kit / f"{i}.jpg")
    (kit / "tape").write_bytes(lzma.compress(pickle.dumps((tape, photos, stories, files, marks))))


def requests_of(photos, paths):
    shots = list(map(Shot, paths, np.float32(photos)))
    return [Request(tuple(shots[i : i + 5])) for i in range(0, len(shots), 5)]


def make_models(files, marks):
    """In the working folder, where a model's name is also its path."""
    for (model, name), content in files.items():
        Path(model).mkdir(parents=True, exist_ok=True)
        Path(model, name).write_bytes(content)
    encoder, narrator = (Path(model.name) for model in hub.MODELS)
    shutil.copy(narrator / "tokenizer.json", encoder)  # its own is too large for a kit
    kinds = {encoder: transformers.AutoModel, narrator: transformers.AutoModelForImageTextToText}
    for folder, kind in kinds.items():
        with choose_device().torch:
            weights = kind.from_config(transformers.AutoConfig.from_pretrained(folder)).state_dict()
        if "lm_head.weight" in weights:  # so that no token comes near those on the tape
            weights["lm_head.bias"] = torch.zeros(len(weights["lm_head.weight"]))
            weights["lm_head.bias"][0] = 100
        save_file({k: w.bfloat16().cpu() for k, w in weights.items()}, folder / "model.safetensors")
    del weights
    gc.collect()
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    hub.fingerprint = lambda folder: marks[folder.as_posix()]


def replay(kit):
    tape, photos, stories, files, marks = pickle.loads(lzma.decompress((kit / "tape").read_bytes()))
    requests, told = requests_of(photos, cycle(sorted(kit.resolve().glob("*.jpg")))), []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        make_models(files, marks)
        runtime = Runtime()
        narrator = load_writer("narrator", runtime)
        write, write_all = narrator.write, narrator.write_all
        narrator.write = lambda *args: told.append([write(*args)])
        narrator.write_all = lambda *args: told.append(write_all(*args))
        tap(tape, recording=False)
        compare(runtime, narrator, iter(requests))
    assert told == stories, "The replay strayed from its tape."


if __name__ == "__main__":
    {"record": record, "replay": replay}[sys.argv[1]](Path(sys.argv[2]))
