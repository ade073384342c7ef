"""Train both papers' models and their ablations on one budget, and print the tables.

    python -m training.study DATA OUT

DATA holds the captioned stories, and published/ with AREL's and TAPM's output. Run it again to
resume.
"""

import json
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from engine.files import replacing
from engine.recurrent.backbones import SIGLIP
from engine.recurrent.prose import tokenise
from engine.runtime import Runtime
from training.data.dataset import group_key, one_each, read_stories, references_of
from training.data.features import Extractor
from training.evaluate import write_split
from training.loop import STATE_FOLDER
from training.metrics.consistency import repetition, sentiment
from training.metrics.files import read_predictions
from training.metrics.java import meteor
from training.metrics.scores import NAMES, Scores, intervals
from training.papers import train_paper
from training.run import Job

# The name, the model, its presets, and the system whose finished stages it starts from.
SYSTEMS = [
    ("VST (MLE)", "tavst", ["vst", "mle"], None),
    ("TAVST without IU (MLE)", "tavst", ["no-iu", "mle"], None),
    ("TAVST (MLE)", "tavst", ["mle"], None),
    ("VST (RL)", "tavst", ["vst"], "VST (MLE)"),
    ("TAVST without IU (RL)", "tavst", ["no-iu"], "TAVST without IU (MLE)"),
    ("TAVST (RL)", "tavst", [], "TAVST (MLE)"),
    ("SRT without critics", "srt", ["no-critics"], None),
    ("SRT", "srt", [], "SRT without critics"),
    ("SRT without the style critic", "srt", ["no-style"], "SRT"),
    ("SRT without the multi-modal critic", "srt", ["no-multimodal"], "SRT"),
]
CONTRASTS = [
    ("TAVST without IU (MLE)", "VST (MLE)"),
    ("TAVST (MLE)", "TAVST without IU (MLE)"),
    ("TAVST without IU (RL)", "VST (RL)"),
    ("TAVST (RL)", "TAVST without IU (RL)"),
    ("TAVST (RL)", "TAVST (MLE)"),
    ("SRT", "SRT without critics"),
    ("SRT", "SRT without the style critic"),
    ("SRT", "SRT without the multi-modal critic"),
]
EVENTS = ("birthday", "amusement_park", "breaking_up", "car_accident")

Result = dict[str, Any]


class Study:
    def __init__(self, data: Path, out: Path, extractor: Extractor) -> None:
        self.data, self.out, self.extractor = data, out, extractor
        stories = read_stories(data, "test", SIGLIP, extractor)
        self.albums = one_each(stories, "album")
        self.references = references_of(stories, "album")

    def results(self) -> dict[str, Result]:
        work = {system[0]: partial(self._train, *system) for system in SYSTEMS}
        work |= {"AREL": partial(self._arel), "TAPM": partial(self._tapm)}
        return {name: self._once(name, job) for name, job in work.items()}

    def people(self) -> Result:
        """The measures that need no reference, for the first story of each album."""
        val = one_each(read_stories(self.data, "val", SIGLIP, self.extractor), "album").values()
        moods = sentiment([story.sentences for story in val], [story.event for story in val])
        return _habits(story.text for story in self.albums.values()) | {"events": moods["by_event"]}

    def _folder(self, name: str) -> Path:
        return self.out / "-".join(re.findall(r"\w+", name.lower()))

    def _once(self, name: str, job: Callable[[], Result]) -> Result:
        path = self._folder(name) / "result.json"
        if not path.exists():
            click.echo(name, err=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as temporary:
                temporary.write_text(json.dumps(job()))
        return json.loads(path.read_bytes())

    def _train(self, name: str, kind: str, presets: list[str], parent: str | None) -> Result:
        folder = self._folder(name)
        if parent and not (folder / STATE_FOLDER).exists():
            last_stage = shutil.ignore_patterns("adversarial.*")
            states = self._folder(parent) / STATE_FOLDER
            shutil.copytree(states, folder / STATE_FOLDER, ignore=last_stage)
        report = train_paper(kind, Job(self.data, folder, self.extractor), ["small", *presets])
        test, val = (
            write_split(str(folder), self.data, split, "album", self.extractor)
            for split in ("test", "val")
        )
        test.save(folder)
        moods = sentiment(val.sentences, [story.event for story in val.stories])
        more = {"training": report, "topic": test.topic_scores(), "events": moods["by_event"]}
        return self._score(test.predictions) | more

    def _arel(self) -> Result:
        published = read_predictions(self.data / "published" / "arel-predictions.json")
        return self._score({album: published[album].strip() for album in self.albums})

    def _tapm(self) -> Result:
        """It has a story for each sequence of photos: take the one that our models were given."""
        published = read_predictions(self.data / "published" / "tapm-predictions.json")
        return self._score(
            {album: tokenise(published[group_key(s, "coco")]) for album, s in self.albums.items()}
        )

    def _score(self, predictions: dict[str, str]) -> Result:
        scores = Scores(predictions, self.references, "album")
        references = [self.references[album] for album in predictions]
        counts = meteor("coco").statistics(list(predictions.values()), references)
        return {
            "scores": scores.overall(),
            "samples": scores.resampled().tolist(),
            "coco": 100 * meteor("coco").evaluate(counts)[1],
            **_habits(predictions.values()),
        }


def _habits(texts: Iterable[str]) -> Result:
    """Published stories are one string, so every system's are cut at their full stops."""
    stories = [re.split(r"(?<= [.!?]) ", text) for text in texts]
    deviation = sentiment(stories, [None] * len(stories))["in_story_deviation"]
    return {"deviation": deviation, "repetition": repetition(stories)}


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, ["---"] * len(head), *rows])


def _figures(
    values: dict[str, float], samples: np.ndarray, names: Sequence[str], style: str
) -> list[str]:
    ranges = intervals(samples)
    return [f"{values[n]:{style}} ({ranges[n][0]:{style}}, {ranges[n][1]:{style}})" for n in names]


def tables(results: dict[str, Result], people: Result) -> list[str]:
    samples = {name: np.array(result["samples"]) for name, result in results.items()}
    scores = [
        [name, *_figures(r["scores"], samples[name], NAMES, ".1f"), f"{r['coco']:.1f}"]
        for name, r in results.items()
    ]
    contrasts = []
    for new, old in CONTRASTS:
        gains = {n: results[new]["scores"][n] - results[old]["scores"][n] for n in NAMES}
        contrasts.append(
            [new, old, *_figures(gains, samples[new] - samples[old], NAMES[3:], "+.2f")]
        )
    topics = [
        [name, *(f"{r['topic'][n]:.1f}" for n in (*NAMES[:2], *NAMES[4:]))]
        for name, r in results.items()
        if r.get("topic")
    ]
    habits = [
        [
            name,
            *(f"{figure:.1f}" for figure in r["repetition"].values()),
            f"{r['deviation']:.2f}",
            *(f"{r['events'][event]['score']:.2f}" if "events" in r else "" for event in EVENTS),
        ]
        for name, r in (results | {"People": people}).items()
    ]
    titles = ["BLEU-1", "BLEU-2", "BLEU-3", "BLEU-4", "ROUGE-L", "CIDEr-D", "METEOR"]
    events = [f"{e.replace('_', ' ')} ({people['events'][e]['stories']})" for e in EVENTS]
    repeats = ["A sentence twice", "Repeated trigrams", "Distinct sentences"]
    return [
        _table(["System", *titles, "METEOR, COCO"], scores),
        _table(["System", "Against", *titles[3:]], contrasts),
        _table(["System", *titles[:2], *titles[4:]], topics),
        _table(["System", *repeats, "Mood deviation", *events], habits),
    ]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), help="For features.")
def main(data: Path, out: Path, cache: Path | None) -> None:
    study = Study(data, out, Extractor(Runtime(), cache or out / "features"))
    click.echo("\n".join(tables(study.results(), study.people())))


if __name__ == "__main__":
    main()
