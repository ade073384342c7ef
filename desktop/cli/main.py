"""The `albumtale` command: global options, dispatch, and errors as one line."""

import pkgutil
import sqlite3
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from desktop.cli import commands
from desktop.cli.context import App
from engine.errors import AlbumtaleError


def _set_json(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    context.ensure_object(App).as_json |= wanted


def _json_option() -> click.Option:
    return click.Option(
        ["--json"],
        is_flag=True,
        expose_value=False,
        callback=_set_json,
        help="Print one JSON value and nothing else.",
    )


class _Albumtale(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands:
            if not Path(args[0]).exists():
                raise AlbumtaleError(f"No such folder or command: {args[0]}")
            args = ["open", *args]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except click.UsageError as error:
            error.ctx = None  # one line, without the usage text
            raise
        except (AlbumtaleError, OSError, sqlite3.OperationalError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Albumtale,
    invoke_without_command=True,
    subcommand_metavar="[FOLDER... | COMMAND [ARGS]...]",
    params=[_json_option()],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--library",
    envvar="ALBUMTALE_LIBRARY",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the library in this folder. Also ALBUMTALE_LIBRARY.",
)
@click.version_option(package_name="albumtale")
@click.pass_context
def main(context: click.Context, library: Path | None) -> None:
    """Turn your photo folders into stories. With no command, opens the window."""
    context.ensure_object(App).home = library
    if context.invoked_subcommand is None:
        context.invoke(main.commands["open"])


for _module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
    for _command in import_module(_module.name).COMMANDS:
        _command.params.append(_json_option())
        main.add_command(_command)
