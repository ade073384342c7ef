"""`albumtale scan --quick` beside vipsthumbnail and ExifTool.

    python -m tests.benchmarks.indexing [FOLDER]

The sets are made from the photos in FOLDER, by default ../shared/data. Every time is the wall
clock from starting a process, with a new library and with the files in the system's cache.
"""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from PIL import Image

from desktop.library.reading import PhotoFile, read_metadata, walk
from engine.photo import load_photo

ALBUMTALE = shutil.which("albumtale", path=Path(sys.executable).parent)
EXIF_TIME = re.compile(rb"[12]\d{3}:\d\d:\d\d \d\d:\d\d:\d\d")
DATED, DATED_BY_PEER = 5000, 500


def copies(originals, suffix, count, folder):
    """Each copy has its own time and its own bytes, so that none counts as a duplicate."""
    folder.mkdir()
    for number in range(count):
        day, shot = divmod(number, 40)
        taken = datetime(2015, 1, 2, 9) + timedelta(days=3 * day, minutes=7 * shot)
        stamp = f"{taken:%Y:%m:%d %H:%M:%S}".encode()
        data = EXIF_TIME.sub(stamp, originals[number % len(originals)])
        (folder / f"{number:05}{suffix}").write_bytes(data + stamp * (suffix == ".jpg"))
    if hasattr(os, "sync"):
        os.sync()  # or writing them out would slow whoever runs first
    return folder


def twelve_megapixels(paths, qualities):
    """For each quality, the photos as JPEGs of 4032 x 3024 with their own EXIF."""
    encoded = {quality: [] for quality in qualities}
    for path in paths:
        photo = load_photo(path)
        photo = photo.resize((4032, 3024) if photo.width > photo.height else (3024, 4032))
        with Image.open(path) as original:
            exif = original.info["exif"]
        for quality, files in encoded.items():
            photo.save(buffer := io.BytesIO(), "JPEG", quality=quality, exif=exif)
            files.append(buffer.getvalue())
    return encoded


def seconds(*commands):
    start = time.perf_counter()
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [process.wait() for process in running] == [0] * len(commands), commands[0][:2]
    return time.perf_counter() - start


def warm(files):
    """A system may drop files from its cache soon after they are written."""
    for path in files:
        path.read_bytes()


def listed(library, noun):
    return json.loads(subprocess.check_output([ALBUMTALE, "--library", library, noun, "--json"]))


def thumbnail_rates(folder):
    files, library = sorted(folder.iterdir()), folder.with_suffix(".library")
    (out := folder.with_suffix(".vips")).mkdir()
    options = ["--size", "512", "-o", out / "%s.jpg[Q=85,strip]"]
    warm(files)
    peer = seconds(*(["vipsthumbnail", *files[half::2], *options] for half in (0, 1)))
    warm(files)
    ours = seconds([ALBUMTALE, "--library", library, "scan", "--quick", folder])
    made = sum(Path(photo["thumbnail"]).exists() for photo in listed(library, "photos"))
    assert made == len(files) == len(list(out.iterdir()))
    return len(files) / ours, len(files) / peer


def dating_rates(folder):
    """Thumbnails start once every photo is dated and in an event, so the first one ends this."""
    library = folder.with_suffix(".library")
    few = sorted(folder.iterdir())[:DATED_BY_PEER]
    peer = seconds(["exiftool", "-q", "-q", "-fast2", "-json", "-DateTimeOriginal", "-GPS*", *few])
    start = time.perf_counter()
    with subprocess.Popen([ALBUMTALE, "--library", library, "scan", "--quick", folder]) as scan:
        while scan.poll() is None and not any(library.rglob("*.jpg")):
            time.sleep(0.02)
        ours = time.perf_counter() - start
        scan.kill()
    assert sum(bool(photo["taken"]) for photo in listed(library, "photos")) == DATED
    assert sum(len(event["photos"]) for event in listed(library, "events")) == DATED
    return DATED / ours, DATED_BY_PEER / peer


def report(work, folder, peer, rates):
    sizes = [path.stat().st_size for path in folder.iterdir()]
    ours, theirs = rates(folder)
    files = f"{len(sizes)} of {sum(sizes) / len(sizes) / 1e6:.1f} MB"
    print(f"| {work} | {files} | {ours:.1f} | {peer} | {theirs:.1f} | {ours / theirs:.2f} |")
    shutil.rmtree(folder)


def is_jpeg(path):
    with path.open("rb") as file:
        return file.read(2) == b"\xff\xd8"


def main(source):
    os.environ["VIPS_WARNING"] = "0"  # One of the cameras' files is cut short.
    found = [(file, read_metadata(file)) for file in walk(source) if isinstance(file, PhotoFile)]
    dated = [(file, facts.width * facts.height) for file, facts in found if facts.capture]
    heic = [f.path for f, pixels in dated if f.path.suffix.lower() == ".heic" and pixels > 11e6]
    jpeg = [(file, pixels) for file, pixels in dated if is_jpeg(file.path)]
    cameras = [file.path for file, pixels in jpeg if pixels > 9e6]
    large = cameras[::3] + heic[::2]
    small = [file.path for file, _ in jpeg if file.size < 250_000]
    print("| Work | Files | Photos/s | Peer | Its photos/s | Ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        root, vips = Path(scratch), "Two vipsthumbnail"
        for quality, files in twelve_megapixels(large, (90, 97)).items():
            folder = copies(files, ".jpg", 600, root / f"jpeg{quality}")
            report(f"12 MP JPEG at quality {quality}", folder, vips, thumbnail_rates)
        folder = copies([path.read_bytes() for path in cameras], ".jpg", 400, root / "cameras")
        report("Cameras' own JPEGs, over 9 MP", folder, vips, thumbnail_rates)
        folder = copies([path.read_bytes() for path in heic], ".heic", 40, root / "heic")
        report("12 MP HEIC", folder, vips, thumbnail_rates)
        folder = copies([path.read_bytes() for path in small], ".jpg", DATED, root / "dated")
        report("Dated and in events", folder, "ExifTool `-fast2`", dating_rates)


if __name__ == "__main__":
    shared = Path(__file__).resolve().parents[3] / "shared" / "data"
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else shared)
