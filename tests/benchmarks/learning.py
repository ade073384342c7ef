"""Teaches a writer three model-written voices, and has each tell albums that it never saw.

    python -m tests.benchmarks.learning OUT learn VOICE... [--writer W] [--stories N]
    python -m tests.benchmarks.learning OUT tell [--writer W] [--tuning]
    python -m tests.benchmarks.learning OUT score

`learn` types a voice's stories into a library of the trip's photos and runs `albumtale learn`.
`tell` writes OUT/blind.txt, shuffled, and OUT/key.json. Before opening the key or running `score`,
write OUT/guesses.txt: a line for each story, with a guess and its number of unsupported lines.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import time
from dataclasses import asdict
from pathlib import Path

from desktop.learning.shelf import Shelf
from desktop.library import Library
from desktop.worker.loose_photos import shot_of
from engine.runtime import Runtime
from engine.story import Request
from engine.writers import load_writer
from tests.benchmarks.story_quality import DATA, outings

VOICES = ("terse", "diary", "playful")
EVENTS = ("03", "04", "06", "08", "11", "13", "14", "20", "22", "24", "26", "27")  # in the files
NAMES = ("Ingrid", "Bjarni", "Skogafoss")  # each is in one story of every voice
OPENING = "Dear diary,"


def stories_of(voice):
    """Each is a title, then a line for each photo."""
    text = (Path(__file__).parent / "voices" / f"{voice}.txt").read_text("utf-8")
    return [story.splitlines() for story in text.split("\n\n")]


def trip_outings():
    """Those that the voices tell of, and the rest."""
    every = outings("trip")
    told = [x for x in every if x[0].name.startswith(EVENTS)]
    return told, [x for x in every if x not in told]


def type_in(library, voice, count):
    """Beyond twelve, stories come again on other photos, which is good only for timing."""
    if not library.photos.count():
        library.scan([DATA / "trip"])
    for story in list(library.stories.own()):
        library.streams.delete(story.id)
    ids = {photo.path.name: photo.id for photo in library.photos.each()}
    told, rest = trip_outings()
    for paths, (title, *lines) in zip([*told, *rest][:count], 2 * stories_of(voice), strict=False):
        photos = [ids[path.name] for path in paths]
        sentences = dict(zip(photos, lines, strict=True))
        library.stories.edit(library.streams.create(photos), title, sentences)


def learn(options):
    print("| Voice | Stories | Loss | Truth | Switched | Seconds | CPU seconds | Peak GB |")
    print("|---|---|---|---|---|---|---|---|")
    for voice in options.voices:
        with Library.open(options.out / "library") as library:
            type_in(library, voice, options.stories)
            if old := (shelf := Shelf(library.folder)).find(voice):
                shelf.delete(old)
        command = [Path(sys.executable).with_name("albumtale"), "--library", library.folder]
        command += ["learn", "--json", "--writer", options.writer, "--name", voice]
        started, before = time.monotonic(), os.times()
        report = json.loads(printed := subprocess.check_output(command))
        seconds = time.monotonic() - started
        processor = sum(os.times()[2:4]) - sum(before[2:4])
        (options.out / f"{voice}.json").write_bytes(printed)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        peak *= 1 if sys.platform == "darwin" else 1024
        loss, truth = ("{:.2f} to {:.2f}".format(*report[key]) for key in ("loss", "truth"))
        cells = (
            voice,
            options.stories,
            loss,
            truth,
            report["switched"],
            round(seconds),
            round(processor),
        )
        print("|", " | ".join(map(str, cells)), f"| {peak / 1e9:.1f} |", flush=True)


def tell(options):
    runtime, shelf = Runtime(), Shelf(options.out / "library")
    albums = trip_outings()[1] if options.tuning else outings("albums")
    writers = {"before": (options.writer, "we")}
    writers |= {kept.name: (kept.folder, kept.voice) for kept in shelf.all()}
    stories = []
    for name, (folder, voice) in writers.items():
        writer = load_writer(str(folder), runtime)
        told = writer.write_all([Request(tuple(map(shot_of, x)), voice=voice) for x in albums])
        for paths, story in zip(albums, told, strict=True):
            stories.append({"writer": name, "photos": list(map(str, paths)), **asdict(story)})
        del writer
    random.SystemRandom().shuffle(stories)
    (options.out / "key.json").write_text(json.dumps(stories, indent=1))
    blind = (
        "\n  ".join([f"{n}. {x['title']} ({Path(x['photos'][0]).parent.name})", *x["sentences"]])
        for n, x in enumerate(stories, 1)
    )
    (options.out / "blind.txt").write_text("\n".join(blind) + "\n", "utf-8")
    print(f"Read {options.out / 'blind.txt'}, and guess among: {', '.join(writers)}.")


def score(options):
    guesses = [x.split() for x in (options.out / "guesses.txt").read_text("utf-8").splitlines()]
    key = json.loads((options.out / "key.json").read_bytes())
    print(f'| Writer | Stories | Guessed right | Unsupported | "{OPENING}" | Leaked names |')
    print("|---|---|---|---|---|---|")
    for name in ("before", *VOICES):
        own = [(x, guess) for x, guess in zip(key, guesses, strict=True) if x["writer"] == name]
        text = " ".join(line for x, _ in own for line in [x["title"], *x["sentences"]]).lower()
        right = sum(guess == name for _, (guess, _) in own)
        unsupported = sum(int(count) for _, (_, count) in own)
        opened = sum(x["sentences"][0].startswith(OPENING) for x, _ in own)
        leaked = sum(text.count(each.lower()) for each in NAMES)
        print(f"| {name} | {len(own)} | {right} | {unsupported} | {opened} | {leaked} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("step", choices=["learn", "tell", "score"])
    parser.add_argument("voices", nargs="*", default=VOICES)
    parser.add_argument("--writer", default="narrator")
    parser.add_argument("--stories", type=int, default=len(EVENTS))
    parser.add_argument("--tuning", action="store_true", help="tell of the trip's other events")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    {"learn": learn, "tell": tell, "score": score}[options.step](options)


if __name__ == "__main__":
    main()
