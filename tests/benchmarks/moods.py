"""How often a hint's mood is read rightly, on model-written hints that were held out.

python -m tests.benchmarks.moods
"""

from collections import Counter
from pathlib import Path

from engine.narrator.brief import Brief
from engine.narrator.mood import LABELS, Mood, MoodReader
from engine.runtime import Runtime
from training.narrator.moods import HINTS, read_hints


def main():
    reader, known = MoodReader(Runtime().encoder), set(map(str.lower, read_hints(HINTS)))
    hints = read_hints(Path(__file__).with_name("moods.txt"))
    pairs = Counter(
        (label, reader.read(Brief((), hint=hint)))
        for hint, label in hints.items()
        if hint.lower() not in known
    )
    print("| Labelled |", *(f"{mood.name.title()} |" for mood in Mood))
    for label, name in enumerate(LABELS):
        print(f"| {name.title()} |", *(f"{pairs[label, mood]} |" for mood in Mood))


if __name__ == "__main__":
    main()
