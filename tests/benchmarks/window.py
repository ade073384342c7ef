"""The window on 100,000 photos: `python -m tests.benchmarks.window [--photos N] [--writer W]`.

It launches the real command, with its real scanner and model worker, on a copy of the generated
library. Then it scrolls while a rescan and 2,000 new photos are indexed, searches, and opens
stories while they are written. A stall is the time between two turns of the event loop.
Without a display it draws off screen; `xvfb-run -s "-screen 0 1920x1080x24"` gives it one.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

NEW_PHOTOS = 2000


def prepare(photos, scratch, writer):
    from desktop.library import Library
    from tests.benchmarks.library_generator import HOME, generated_library
    from tests.pictures import make_photo, picture

    def link_or_copy(source, target):
        (os.link if source.endswith(".jpg") else shutil.copy)(source, target)

    home, ignored = scratch / "library", shutil.ignore_patterns("backups")
    shutil.copytree(generated_library(photos), home, copy_function=link_or_copy, ignore=ignored)
    image = picture(0)
    for n in range(NEW_PHOTOS):
        taken = datetime(2026, 1, 1, 10) + timedelta(days=n // 25, minutes=3 * (n % 25))
        image.putpixel((n % 40, n // 40), (255, 255, 255))
        make_photo(scratch / "new" / f"{n}.jpg", taken, image=image, position=HOME)
    with Library.open(home) as library:
        library.settings.set("writer", writer)


def launch(scratch, tour):
    environment = os.environ | {"ALBUMTALE_LIBRARY": str(scratch / "library")}
    # An installed program has its bytecode; here the first launch writes it.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    if sys.platform == "linux" and not environment.get("DISPLAY"):
        environment.setdefault("QT_QPA_PLATFORM", "offscreen")
    module = "tests.benchmarks.window_tour"
    command = [sys.executable, "-m", module, str(time.time()), *([scratch / "new"] if tour else [])]
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    figures = json.loads(output)
    return figures | {"quit": time.time() - figures["quit"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=100_000)
    parser.add_argument("--writer", default="narrator")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        prepare(options.photos, scratch, options.writer)
        launches = [launch(scratch, tour=False) for _ in range(6)][1:]
        tour = launch(scratch, tour=True)
    usable, busy = (statistics.median(run[key] for run in launches) for key in ("usable", "busy"))
    print(f"| {options.photos:,} photos, {tour['screen']} | Measured | Processor time | Target |")
    print("|---|---:|---:|---:|")
    print(f"| Launch to cards with pictures, median of 5 | {usable:.2f} s | {busy:.2f} s | 1 s |")
    for phase, (wall, processor, over, turns) in tour["stalls"].items():
        name = f"Longest stall: {phase} ({over} of {turns:,} turns over 50 ms)"
        print(f"| {name} | {1000 * wall:.0f} ms | {1000 * processor:.0f} ms | 50 ms |")
    print(f"| Peak memory of the window's process | {tour['memory']:.0f} MB | | 400 MB |")
    print(f"| Quitting while writing | {tour['quit']:.2f} s | | |")
    print(
        f"| Photos indexed, and drafts shown, meanwhile | {tour['added']:,}; {tour['drafts']} | | |"
    )


if __name__ == "__main__":
    main()
