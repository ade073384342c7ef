"""`albumtale export` of a thousand stories: time and peak memory by format.

    python -m tests.benchmarks.export

Each story has five made-up photos of 320 x 240, so that the run shows the cost of the formats
and not that of decoding. Times are the wall clock of the whole command. Memory is the peak
resident size, beside that for a tenth of the stories. Needs Linux or macOS.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from desktop.export.formats import FORMATS
from desktop.library import Library
from engine.story import Telling
from tests.pictures import make_photo

ALBUMTALE = shutil.which("albumtale", path=Path(sys.executable).parent)
STORIES = 1000
# A child's peak starts from its parent's size, so a bare interpreter stands between them.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def build(root):
    for story in range(STORIES):
        for n in range(5):
            taken = datetime(2015, 1, 1, 10) + timedelta(days=3 * story, minutes=6 * n)
            size = (240, 320) if (story + n) % 4 == 0 else (320, 240)
            make_photo(root / "photos" / f"{story}-{n}.jpg", taken, size=size)
    with Library.open(root / "library") as library:
        library.scan([root / "photos"])
        with library.together():
            for key in library.streams.unwritten():
                photos = library.streams.get(key).photo_ids
                sentences = tuple(
                    f"We walked on past the old harbour wall, and stopped for photo {photo} there."
                    for photo in photos
                )
                telling = Telling(f"A Day by the Sea, Number {key}", "a walk", sentences)
                library.stories.save(key, telling, photos, "narrator")
        ids = library.stories.ids()
    assert len(ids) == STORIES
    return ids


def run(root, *arguments):
    """Seconds, peak megabytes of memory, and megabytes written."""
    out = root / "out"
    command = [ALBUMTALE, "--library", root / "library", "export", "--out", f"{out}{os.sep}"]
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-S", "-c", MEASURE, *command, *arguments])
    seconds = time.perf_counter() - start
    written = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    shutil.rmtree(out)
    return seconds, int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6, written / 1e6


def main():
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        tenth = [str(key) for key in build(root)[: STORIES // 10]]
        print("| Format | Seconds | Peak MB | Peak MB for 100 stories | MB written |")
        print("|---|---|---|---|---|")
        for choice in [*FORMATS, "txt --split"]:
            arguments = ["--format", *choice.split()]
            seconds, peak, written = run(root, *arguments)
            small = run(root, *arguments, *tenth)[1]
            print(f"| {choice} | {seconds:.1f} | {peak:.0f} | {small:.0f} | {written:.1f} |")


if __name__ == "__main__":
    main()
