"""Learning the user's style, and managing the writers that come of it."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from desktop.cli.context import App, pass_app
from engine.errors import AlbumtaleError

if TYPE_CHECKING:
    from training.learning.verdict import Sample


@click.command()
@click.option("--writer", default="", help="The writer to teach. By default the one in use.")
@click.option("--name", default="", help="For the new writer. By default my-style-1, and so on.")
@pass_app
def learn(app: App, writer: str, name: str) -> None:
    """Teach a writer your style, from the stories that you wrote, edited or approved."""
    from desktop.learning.material import require_enough

    require_enough(app.library)  # before the seconds that torch takes to load

    from desktop.learning.jobs import learn_style
    from desktop.worker.messages import Learn

    losses: list[float] = []
    with app.progress("Learning your style") as advance:

        def follow(_: str, share: float, loss: float | None) -> None:
            advance(round(100 * share), 100)
            losses.extend([] if loss is None else [round(loss, 3)])

        report = learn_style(app.library, app.runtime, Learn(writer, name), follow)
    verdict = report.verdict
    shown = {"writer": report.name, "from": report.rival, "switched": report.switched}
    shown |= {"closer": verdict.closer, "true": verdict.true, "curve": losses, **asdict(verdict)}
    lines = [line for sample in verdict.samples for line in _compared(sample)]
    app.show(shown, "\n".join([*lines, *report.details, report.headline]))


def _compared(sample: "Sample") -> Iterator[str]:
    yield f"Story {sample.story_id}"
    tellings = [(t.title, *t.sentences) for t in (sample.yours, sample.before, sample.after)]
    for lines in zip(*tellings, strict=True):
        for who, line in zip(("Yours", "Before", "After"), lines, strict=True):
            yield from [f"  {who:<8}{line}"] if line else []
        yield ""


@click.command()
@click.option("--use", metavar="WRITER", help="Write new stories with this one.")
@click.option("--delete", metavar="NAME", help="Delete a kept writer. Its stories stay.")
@click.option("--add", type=click.Path(path_type=Path), help="Keep a copy of a trained folder.")
@click.option("--name", default="", help="For the writer that --add keeps.")
@pass_app
def writers(app: App, use: str | None, delete: str | None, add: Path | None, name: str) -> None:
    """List the writers, or switch to, delete or add one."""
    from desktop.learning import choice
    from desktop.learning.report import describe
    from desktop.learning.shelf import Shelf
    from engine.writers import shipped_writers

    library = app.library
    shelf = Shelf(library.folder)
    if name and not add:
        raise AlbumtaleError("--name goes with --add.")
    if add:
        shelf.add(add, name)
    if use is not None:
        choice.switch(library, use)
    if delete is not None:
        choice.delete(library, delete)
    listed: dict[str, dict[str, Any]] = {
        kind: {"kind": kind, "about": "Comes with Albumtale"} for kind in shipped_writers()
    }
    for kept in shelf.all():
        listed[kept.name] = {"kind": kept.kind, "about": describe(kept), "folder": str(kept.folder)}
        listed[kept.name] |= {"created": kept.created.isoformat(), **kept.figures}
    in_use = choice.chosen(library).writer
    listed.setdefault(in_use, {"kind": None, "about": "Not kept in the library"})
    width = max(map(len, listed))
    app.show(
        [{"name": each, "in_use": each == in_use, **facts} for each, facts in listed.items()],
        "\n".join(
            f"{'*' if each == in_use else ' '} {each:<{width}}  {facts['about']}"
            for each, facts in listed.items()
        ),
    )


COMMANDS = [learn, writers]
