"""Stories of sad, dull and glad days, to be read for their tone.

    python -m tests.benchmarks.tone

We have no photos of such days, so the embeddings of model-written descriptions stand in for them.
A line of `tone.txt` is the kind of day, its hint, and what its photos show.
"""

from pathlib import Path

from engine.runtime import Runtime
from engine.story import Request, Shot
from engine.writers import load_writer


def main():
    runtime, days = Runtime(), Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    narrator = load_writer("narrator", runtime)
    for day in days:
        _, hint, shown = day.split("|")
        photos = runtime.encoder.embed_texts([f"a photo of {x}." for x in shown.split("; ")])
        story = narrator.write(Request(tuple(Shot(Path(), photo) for photo in photos), hint))
        print(day, f"{story.title} ({story.topic})", *story.sentences, "", sep="\n")


if __name__ == "__main__":
    main()
