"""Writes the stories that `albumtale study` compares, and checks what a program can check.

    python -m tests.benchmarks.story_quality OUT [--tuning] [--writer W] [--only NAME...]

The 30 streams are vist-mini's 20 and ten of the albums. No training or tuning may use them:
`--tuning` takes the trip's events instead.
"""

import argparse
import csv
import json
import re
from collections import defaultdict
from dataclasses import asdict
from itertools import chain
from pathlib import Path

import numpy as np

from desktop.worker.loose_photos import shot_of
from engine.narrator import words
from engine.narrator.brief import Brief
from engine.narrator.story_agent import Method
from engine.photo import UnreadablePhoto, load_photo
from engine.runtime import Runtime
from engine.story import Request
from engine.writers import load_writer
from tests.benchmarks.peer import Peer

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
METHODS = {
    "narrator": Method(),
    "no-topic": Method(topic=False),
    "no-ideas": Method(ideas=False),
    "no-update": Method(update=False),
    "no-relevance-critic": Method(relevance_critic=False),
    "no-story-critic": Method(story_critic=False),
}
READERS = 3  # each gets another person's story of a sequence, where it has that many
# Asked for a whole story, the stock model rambles or loops. This did best on the tuning streams.
STOCK_PROMPT = "Describe this photo in one short sentence."


def readable(path):
    try:
        return bool(load_photo(path, 64))
    except UnreadablePhoto:
        return False


def outings(folder):
    """Five evenly spaced photos of each event that has as many."""
    events = defaultdict(list)
    with (DATA / "photos.csv").open(encoding="utf-8") as rows:
        for row in sorted(csv.DictReader(rows), key=lambda row: (row["taken"], row["path"])):
            # The Rome walk is what everyone tries first, so it cannot count as unseen.
            wanted = row["path"].startswith(folder) and "rome" not in row["event"]
            if wanted and readable(DATA / row["path"]):
                events[row["event"]].append(DATA / row["path"])
    return [
        tuple(paths[round(i)] for i in np.linspace(0, len(paths) - 1, 5))
        for paths in events.values()
        if len(paths) >= 5
    ]


def by_people():
    """The stories of each of vist-mini's sequences, as their authors typed them."""
    files = {path.stem: path for path in (DATA / "vist-mini" / "images").rglob("*.*")}
    parts = defaultdict(dict)
    for path in sorted((DATA / "vist-mini" / "sis").glob("*.json")):
        for (part,) in json.loads(path.read_bytes())["annotations"]:
            parts[part["story_id"]][part["worker_arranged_photo_order"]] = part
    stories = defaultdict(list)
    for story in parts.values():
        told = [story[i] for i in sorted(story)]
        photos = tuple(files[part["photo_flickr_id"]] for part in told)
        stories[photos].append([part["original_text"] for part in told])
    return stories


def stock(streams, runtime):
    """The same model as it comes, photo by photo: greedy, up to its first full stop."""
    peer = Peer(runtime)

    def told(photos):
        answers = peer.answer([[photo] for photo in photos], STOCK_PROMPT, max_new_tokens=60)
        return [answer.strip().partition(".")[0] + "." for answer in answers]

    return {photos: {"title": "", "topic": "", "sentences": told(photos)} for photos in streams}


def faults(story, request):
    """Broken form, repeated phrases, and names, numbers, dates or kinship that were not given."""
    brief, found, seen = Brief.of(request), [], set()
    given = set(words.lower_words(f"{brief!r} {story['topic']} I"))
    if not story["title"] or len(story["sentences"]) != len(request.shots):
        found.append("form")
    for sentence in story["sentences"]:
        used = words.split_words(sentence)
        claims = {w.lower() for w in used[1:] if not w.islower()}
        claims |= {w.lower() for w in used} & words.MUST_BE_GIVEN
        found += ["form"] * (not re.fullmatch(r"[A-Z].*\.", sentence))
        found += ["invention"] * bool(claims - given)
        found += ["repetition"] * bool(seen & words.phrases(words.lower_words(sentence), 5))
        seen |= words.phrases(words.lower_words(sentence), 5)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--writer", default="narrator")
    parser.add_argument("--only", nargs="+", default=[*METHODS, "stock"])
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    def save(name, stories):
        listed = [{"photos": list(map(str, photos)), **story} for photos, story in stories.items()]
        (options.out / f"{name}.json").write_text(json.dumps(listed, indent=1))

    people = {} if options.tuning else by_people()
    streams = outings("trip") if options.tuning else [*people, *outings("albums")]
    for turn in range(READERS):
        told = {photos: {"sentences": some[turn % len(some)]} for photos, some in people.items()}
        save(f"people-{turn + 1}", told)
    runtime = Runtime()
    narrator = load_writer(options.writer, runtime)
    requests = {photos: Request(runtime.embedded([*map(shot_of, photos)])) for photos in streams}
    print("| Writer | Stories | Broken form | Invented facts | Repeated phrases |")
    print("|---|---|---|---|---|")
    for name in options.only:
        if name == "stock":
            stories = stock(streams, runtime)
        else:
            narrator.method = METHODS[name]
            asked, step = list(requests.values()), narrator.at_once
            told = (narrator.write_all(asked[i : i + step]) for i in range(0, len(asked), step))
            stories = dict(zip(requests, map(asdict, chain(*told)), strict=True))
        save(name, stories)
        found = [fault for p, story in stories.items() for fault in faults(story, requests[p])]
        counts = " | ".join(str(found.count(k)) for k in ("form", "invention", "repetition"))
        print(f"| {name} | {len(stories)} | {counts} |", flush=True)


if __name__ == "__main__":
    main()
