"""Fixtures for the whole suite."""

import json
import os
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from desktop.ui.requirements import require_window_system
from engine.errors import AlbumtaleError
from tests.pictures import make_photo

pytest_plugins = ["tests.tiny_models"]

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

try:
    require_window_system()  # before pytest-qt imports Qt, whose own error names no package
except AlbumtaleError as error:
    raise SystemExit(str(error)) from None

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def library_home(tmp_path_factory, monkeypatch):
    """No test can reach the real user's library."""
    home = tmp_path_factory.mktemp("home") / "library"
    monkeypatch.setenv("ALBUMTALE_LIBRARY", str(home))
    return home


@pytest.fixture(scope="session")
def shared_data():
    """Real photos and stories, which are kept beside the checkout and not in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


class CommandLine:
    def run(self, *args):
        from desktop.cli.main import main

        return CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)

    def json(self, *args):
        result = self.run(*args, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    def error(self, *args):
        """The one line that a refused command prints."""
        result = self.run(*args)
        assert result.exit_code != 0
        (line,) = result.stderr.strip().splitlines()
        return line


@pytest.fixture
def cli():
    return CommandLine()


@pytest.fixture
def outing(tmp_path):
    """A folder with one event of six made-up photos."""
    folder, start = tmp_path / "2021-06-05 harbour walk", datetime(2021, 6, 5, 14)
    folder.mkdir()
    for i in range(6):
        make_photo(folder / f"{i}.jpg", start + timedelta(minutes=4 * i), seed=i)
    return folder
