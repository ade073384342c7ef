"""Modules that only the `vist` extra installs."""

from importlib import import_module
from types import ModuleType

from engine.errors import AlbumtaleError


def import_extra(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise AlbumtaleError(
            f'This needs {error.name}, of the vist extra: run pip install -e ".[vist]" '
            "in Albumtale's folder."
        ) from error
