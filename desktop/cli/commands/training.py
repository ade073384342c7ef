"""Training the writers, and scoring what they write."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click
import platformdirs

from desktop.cli.context import App, pass_app
from engine.errors import AlbumtaleError

_FOLDER = click.Path(file_okay=False, path_type=Path)
_FILE = click.Path(dir_okay=False, path_type=Path)
_DATA = "VIST's folder, a folder of captioned stories, or a blog dataset's JSON file."

_cache_option = click.option(
    "--cache", type=_FOLDER, help="Keep extracted features here, not in the user's cache."
)
_protocol_option = click.option(
    "--protocol",
    type=click.Choice(["album", "coco", "coco-ptb"]),
    default="album",
    show_default=True,
    help="album is TAVST's, coco is Show, Reward and Tell's; coco-ptb also drops punctuation.",
)
_intervals_option = click.option("--intervals", is_flag=True, help="Add 95% bootstrap intervals.")


@click.command()
@click.argument("kind", type=click.Choice(["tavst", "srt", "narrator"]))
@click.option("--data", type=click.Path(path_type=Path), help=f"{_DATA} The narrator has its own.")
@click.option("--out", type=_FOLDER, required=True, help="The folder for the trained writer.")
@click.option(
    "--backbone",
    type=click.Choice(["resnet152", "resnet50", "vgg16", "siglip2"]),
    help="What turns photos into features. By default the paper's.",
)
@click.option("--max-steps", type=click.IntRange(1), help="Train for this many steps in all.")
@click.option("--preset", "presets", multiple=True, help="An ablation or a size, such as small.")
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help="A hyper-parameter.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Seeds the whole run.")
@_cache_option
@pass_app
def train(
    app: App,
    kind: str,
    data: Path | None,
    out: Path,
    backbone: str | None,
    max_steps: int | None,
    presets: tuple[str, ...],
    changes: tuple[str, ...],
    seed: int,
    cache: Path | None,
) -> None:
    """Train a writer. Run it again to resume; `--writer OUT` then uses the result."""
    from training import processes

    report: dict[str, Any] = {}
    with processes.joined(), _bars(app) as on_progress:
        if kind == "narrator":
            from training.narrator.train import train_narrator

            if presets or changes or backbone not in (None, "siglip2"):
                raise AlbumtaleError("--backbone, --preset and --set are for tavst and srt.")
            train_narrator(
                data, out, app.runtime, max_steps=max_steps, seed=seed, on_progress=on_progress
            )
        elif data is None:
            raise AlbumtaleError(f"Training {kind} needs --data: {_DATA}")
        else:
            from training.data.features import Extractor
            from training.papers import train_paper
            from training.run import Job

            extractor = Extractor(app.runtime, cache or _default_cache(app), on_progress)
            job = Job(data, out, extractor, backbone, max_steps, seed)
            report = train_paper(kind, job, presets, changes)
        if not processes.is_first():
            return
    lines = [*_lines(report), f"Trained. Use it with --writer {out}"]
    app.show({"writer": str(out), **report}, "\n".join(lines))


@click.command()
@click.argument("predictions", type=_FILE)
@click.argument("references", type=_FILE)
@_protocol_option
@_intervals_option
@pass_app
def score(app: App, predictions: Path, references: Path, protocol: str, intervals: bool) -> None:
    """Score stories against people's, in percent. Both files are JSON: {id: [text, ...]}."""
    from training.metrics.files import read_predictions, read_references
    from training.metrics.scores import Scores

    scores = Scores(read_predictions(predictions), read_references(references), protocol)
    report = scores.report(intervals)
    app.show(report, "\n".join(_lines(report)))


@click.command()
@click.option("--writer", required=True, help="A shipped writer, or a folder made by train.")
@click.option("--data", type=click.Path(path_type=Path), required=True, help=_DATA)
@click.option(
    "--split", type=click.Choice(["train", "val", "test"]), default="test", help="By default test."
)
@_protocol_option
@_intervals_option
@click.option("--limit", type=click.IntRange(1), help="Write only the first so many stories.")
@click.option("--out", type=_FOLDER, help="Save predictions.json and references.json here.")
@_cache_option
@pass_app
def evaluate(
    app: App,
    writer: str,
    data: Path,
    split: str,
    protocol: str,
    intervals: bool,
    limit: int | None,
    out: Path | None,
    cache: Path | None,
) -> None:
    """Write the stories of a dataset's split, and score them."""
    from training.data.features import Extractor
    from training.evaluate import write_split

    with _bars(app) as on_progress:
        extractor = Extractor(app.runtime, cache or _default_cache(app), on_progress)
        written = write_split(writer, data, split, protocol, extractor, limit)
    if out:
        written.save(out)
    report = written.scores().report(intervals) | written.other_measures()
    app.show(report, "\n".join(_lines(report)))


def _default_cache(app: App) -> Path:
    return (app.home or platformdirs.user_cache_path("albumtale", appauthor=False)) / "features"


def _lines(report: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    def plain(value: Any) -> str:
        if isinstance(value, list):
            return " to ".join(map(plain, value))
        return f"{value:.2f}" if isinstance(value, float) else str(value)

    for name, value in report.items():
        if value and isinstance(value, Mapping):
            yield f"{indent}{name}"
            yield from _lines(value, f"{indent}  ")
        elif value is not None and value != {}:
            yield f"{indent + name:<24} {plain(value)}"


@contextmanager
def _bars(app: App) -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function of (label, done, total) that starts a new bar for each new label."""
    with ExitStack() as stack:
        current: dict[str, Callable[[int, int], None]] = {}

        def advance(label: str, done: int, total: int) -> None:
            if label not in current:
                stack.close()
                current.clear()
                current[label] = stack.enter_context(app.progress(label))
            current[label](done, total)

        yield advance


COMMANDS = [train, score, evaluate]
