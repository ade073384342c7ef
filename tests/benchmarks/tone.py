"""Stories of sad and dull days, to be read for their tone.

    python -m tests.benchmarks.tone

We have no photos of such days, so the embeddings of model-written descriptions stand in for them.
"""

from pathlib import Path

from engine.runtime import Runtime
from engine.story import Request, Shot
from engine.writers import load_writer

# A hint, and what the photos show.
DAYS = [
    ("", "a hearse; mourners at a funeral; a coffin draped with a flag; an honor guard; a grave"),
    ("", "a cemetery gate; rows of gravestones; flowers on a grave; a tree; a stone angel"),
    ("", "a hospital corridor; a patient in a hospital bed; an IV drip; a meal tray; a window"),
    ("", "a flooded street; a car in floodwater; sandbags; a flooded house; a rescue boat"),
    ("", "a wrecked car; broken glass; a police car; an ambulance; a tow truck"),
    ("", "a burning house; firefighters; a fire engine; thick smoke; a burned ruin"),
    ("Nan's funeral", "a church; people in suits; a buffet table; a group photo; a cake"),
    ("the day we said goodbye to Rex", "an old dog; a dog asleep; a park; a collar; a sunset"),
    ("scattering Dad's ashes", "a beach; a boat; people on a boat; flowers on water; the sea"),
    ("Mom's last chemo", "a waiting room; a smiling woman; a nurse; a bouquet; a car"),
    ("", "a parking lot; a receipt; a desk; a blurry floor; a sandwich"),
    ("", "a leaking pipe; a wall; a toolbox; a ladder; a bucket"),
]


def main():
    runtime, requests = Runtime(), []
    for hint, shown in DAYS:
        photos = runtime.encoder.embed_texts([f"a photo of {x}." for x in shown.split("; ")])
        requests.append(Request(tuple(Shot(Path(), photo) for photo in photos), hint))
    for day, story in zip(DAYS, load_writer("narrator", runtime).write_all(requests), strict=True):
        print(": ".join(filter(None, day)), f"{story.title} ({story.topic})", sep="\n")
        print(*story.sentences, "", sep="\n")


if __name__ == "__main__":
    main()
