"""The library at 10,000 and 100,000 photos: `python -m tests.benchmarks.library_scale [SIZE...]`.

The first run generates the libraries in the temporary folder. Each size is measured in a process
of its own, with the files in the system's cache; a time is the median of three.
"""

import os
import resource
import shutil
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from multiprocessing import get_context

import numpy as np

from desktop.library import Library
from tests.albums import make_album
from tests.benchmarks.library_generator import FINGERPRINT, HOME, LAST_DAY, WIDTH, generated_library

# `--cpu` counts processor time instead, for a machine that is busy with something else.
clock = time.process_time if "--cpu" in sys.argv else time.perf_counter
TARGETS = {
    "Unchanged rescan": "5 s",
    "Regroup after adding a day's 100 photos": "1 s",
    "Warm search: meaning": "200 ms",
    "Warm search: meaning, words, place and date": "200 ms",
    "Warm search: home town": "200 ms",
    "Peak memory": "500 MB",
}


def timed(work, times=3):
    seconds = []
    for _ in range(times):
        start = clock()
        work()
        seconds.append(clock() - start)
    return statistics.median(seconds)


def stat_everything(root):
    for folder, _, names in os.walk(root):
        for name in names:
            os.stat(os.path.join(folder, name))


def unit_vectors(count, seed):
    vectors = np.random.default_rng(seed).standard_normal((count, WIDTH), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def add_a_day(library, root, number):
    """Seconds to regroup once a new day's photos, in the midst of the others, are embedded."""
    day = LAST_DAY - timedelta(days=100 + number, hours=-7)
    make_album(root / "new" / str(number), str(day), count=100, minutes=6, position=HOME)
    scanning = timed(library.scan, 1)
    photo_ids = library.embeddings.missing(FINGERPRINT)
    assert len(photo_ids) == 100
    library.embeddings.store(photo_ids, unit_vectors(100, number), FINGERPRINT)
    return scanning, timed(library.events.regroup, 1)


def measure(home):
    root, (query,) = home.parent / "Pictures", unit_vectors(1, 0)
    seconds = {"Open": timed(lambda: Library.open(home).close())}
    with Library.open(home) as library:
        seconds["Whole timeline"] = timed(library.events.timeline)
        seconds["Folder tree"] = timed(library.folders.tree)
        seconds["First search"] = timed(lambda: library.search("waves", query, FINGERPRINT), 1)
        for name, text in [
            ("meaning", "waves breaking on rocks"),
            ("meaning, words, place and date", "boats in Lyon 2025"),
            ("home town", "Lyon"),
        ]:
            assert library.search(text, query, FINGERPRINT)
            seconds[f"Warm search: {name}"] = timed(
                lambda text=text: library.search(text, query, FINGERPRINT)
            )
        seconds["Unchanged rescan"] = timed(library.scan)
        seconds["For comparison: os.walk and stat alone"] = timed(lambda: stat_everything(root))
        try:
            scans, regroups = zip(*(add_a_day(library, root, n) for n in range(3)), strict=True)
        finally:
            library.folders.remove(root / "new")
            shutil.rmtree(root / "new")
            with library.together():  # or the next run's new photos would be passed over
                library._store.run("DELETE FROM folders WHERE kind = 'excluded'")
        seconds["Rescan that finds 100 photos"] = statistics.median(scans)
        seconds["Regroup after adding a day's 100 photos"] = statistics.median(regroups)
        figures = {name: f"{1000 * value:,.0f} ms" for name, value in seconds.items()}
        figures["Events"] = f"{len(library.events.timeline()):,}"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    figures["Peak memory"] = f"{peak / (1e6 if sys.platform == 'darwin' else 1e6 / 1024):.0f} MB"
    figures["Database"] = f"{(home / 'library.db').stat().st_size / 1e6:.0f} MB"
    return figures


def main():
    sizes = [int(size) for size in sys.argv[1:] if size != "--cpu"] or [10_000, 100_000]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        homes = [pool.submit(generated_library, size).result() for size in sizes]
        columns = [pool.submit(measure, home).result() for home in homes]
    print("| |", " | ".join(f"{size:,} photos" for size in sizes), "| Target at 100,000 |")
    print("|---|" + "---:|" * (len(sizes) + 1))
    for name in columns[0]:
        print(f"| {name} |", " | ".join(c[name] for c in columns), f"| {TARGETS.get(name, '')} |")


if __name__ == "__main__":
    main()
