"""Pairwise F1 of our events beside other programs' rules.

The real trip goes through `albumtale scan`, under names and file times that give nothing away. Its
variants and the simulated travellers are then given straight to the grouping functions.
"""

import csv
import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from desktop.library.grouping import Capture, split_events
from desktop.library.grouping.capture import DAY, HOUR, MINUTE, in_order, split_at_pauses
from engine.runtime import Runtime
from engine.story import Shot
from tests import simulated_photos as simulated
from tests.simulated_photos import ids, pairwise_f1

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
FIXED_GAPS = MINUTE * np.arange(10, 361, 5)
SEEDS = range(5)


def by_day(captures):
    days = {}
    for capture in captures:
        days.setdefault(capture.time // DAY, []).append(capture)
    return list(days.values())


def by_gap(seconds):
    return lambda captures: split_at_pauses(captures, seconds)


def before_any_model(captures):
    return split_events(replace(capture, embedding=None) for capture in captures)


def score(rule, cases):
    return np.mean([pairwise_f1(ids(rule(captures)), truth) for captures, truth in cases])


def print_row(name, cases, ours=None):
    best, gap = max((score(by_gap(gap), cases), gap) for gap in FIXED_GAPS)
    ours = ours or [score(rule, cases) for rule in (split_events, before_any_model)]
    peers = [score(rule, cases) for rule in (by_gap(36 * HOUR), by_day, by_gap(HOUR))]
    figures = " | ".join(f"{figure:.3f}" for figure in [*ours, *peers, best])
    print(f"| {name} | {figures} ({gap / MINUTE:.0f} min) |", flush=True)


def scan_trip(work):
    """The trip's captures, their true events, and the library's F1 with and without the model."""
    with (DATA / "photos.csv").open(encoding="utf-8", newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["path"].startswith("trip/")]
    (work / "photos").mkdir()
    event_of = {}
    for number, row in zip(np.random.default_rng(0).permutation(len(rows)), rows, strict=True):
        shutil.copyfile(DATA / row["path"], work / "photos" / f"p{number}.jpg")
        event_of[f"p{number}.jpg"] = row["event"]

    def run(*args):
        program = [sys.executable, "-c", "from desktop.cli.main import main; main()"]
        command = [*program, "--library", work / "library", *args, "--json"]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    run("scan", work / "photos", "--quick")
    quick = run("events")
    run("scan")
    photos = run("photos")
    truth = {photo["id"]: event_of[Path(photo["path"]).name] for photo in photos}
    scores = [
        pairwise_f1([e["photos"] for e in events], truth) for events in (run("events"), quick)
    ]
    embeddings = Runtime().embeddings([Shot(Path(photo["thumbnail"])) for photo in photos])
    captures = [
        Capture(
            photo["id"],
            datetime.fromisoformat(photo["taken"]).replace(tzinfo=UTC).timestamp(),
            embedding=embedding,
        )
        for photo, embedding in zip(photos, embeddings, strict=True)
    ]
    return in_order(captures), truth, scores


def main():
    if not DATA.is_dir():
        sys.exit("This benchmark needs ../shared/data.")
    with tempfile.TemporaryDirectory() as work:
        trip, truth, scores = scan_trip(Path(work))
    print(
        "| Photos | Albumtale | Before any model | 36-hour gap (LibrePhotos) "
        "| One a day (Shotwell) | 1-hour gap | Best gap, in hindsight |"
    )
    print("|---" * 7 + "|")
    print_row("Real trip, through the library", [(trip, truth)], scores)
    for name, factor in ("twice as fast", 0.5), ("half as fast", 2):
        print_row(f"The same, {name}", [([replace(c, time=c.time * factor) for c in trip], truth)])
    random = np.random.default_rng(0)
    for share in 0.8, 0.5:
        samples = [([c for c in trip if random.random() < share], truth) for _ in range(20)]
        print_row(f"The same, {share:.0%} of its photos", samples)
    for name, habits in simulated.TRAVELLERS.items():
        cameras = [simulated.trip(habits, seed) for seed in SEEDS]
        print_row(f"Simulated: {name}", [(in_order(c.captures), c.truth) for c in cameras])


if __name__ == "__main__":
    main()
