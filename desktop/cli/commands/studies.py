"""Blind comparisons of stories by readers."""

from dataclasses import asdict
from pathlib import Path

import click

from desktop.cli.context import App, pass_app

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("first", type=_PATH)
@click.argument("second", type=_PATH)
@click.option("--out", type=_PATH, required=True, help="The folder for the page and its key.")
@click.option("--turing", is_flag=True, help="Ask only which story a person wrote.")
@click.option("--seed", type=int, default=0, help="Another number gives another order.")
@pass_app
def study(app: App, first: Path, second: Path, out: Path, turing: bool, seed: int) -> None:
    """Write a page on which readers compare two files of stories, blind."""
    from training.comparison.page import KEY, PAGE, write_study

    pairs = write_study(first, second, out, "turing" if turing else "pairwise", seed)
    app.show(
        {"page": str(out / PAGE), "key": str(out / KEY), "pairs": pairs},
        f"Give readers {out / PAGE} ({pairs} pairs), and keep {KEY} to yourself.",
    )


@click.command()
@click.argument("folder", type=_PATH)
@click.argument("answers", nargs=-1, required=True, type=_PATH)
@pass_app
def tally(app: App, folder: Path, answers: tuple[Path, ...]) -> None:
    """Count the answers that readers saved from a study's page."""
    from training.comparison import tally as counting

    counts = counting.tally(folder, answers)
    lines = [
        f"{criterion}: first {t.first}, second {t.second}, ties {t.ties}; "
        f"the first's share is {t.share}% ({t.low} to {t.high})"
        for criterion, t in counts.items()
    ]
    app.show({criterion: asdict(t) for criterion, t in counts.items()}, "\n".join(lines))


COMMANDS = [study, tally]
