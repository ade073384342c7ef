import configparser
import os
import plistlib
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from desktop.library import Library
from desktop.ui import requirements
from desktop.ui.launcher import add_launcher, exec_argument

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's window systems")
ALBUMTALE = [sys.executable, "-c", "from desktop.cli.main import main; main()"]


@pytest.fixture
def x11(monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("DISPLAY", "not a display")


@linux_only
def test_a_missing_library_names_its_package(cli, x11, monkeypatch):
    monkeypatch.setattr(
        requirements, "_loads", lambda name: "cursor" not in name and "EGL" not in name
    )
    assert "`sudo apt install libegl1 libxcb-cursor0`" in cli.error()


def test_a_failed_import_names_the_library(cli, monkeypatch):
    def refuse(_):
        raise ImportError("libzstd.so.1: cannot open shared object file")

    monkeypatch.setattr(requirements, "import_module", refuse)
    assert "package that provides libzstd.so.1" in cli.error("open")


@linux_only
def test_no_display_is_one_line(cli, x11, monkeypatch):
    unreachable = subprocess.run(ALBUMTALE, capture_output=True, text=True, timeout=60)
    assert unreachable.returncode == 1 and len(unreachable.stderr.splitlines()) == 1
    monkeypatch.delenv("DISPLAY")
    assert "no display" in cli.error()


def test_a_missing_folder_is_one_line_and_adds_none(cli, tmp_path, library_home):
    assert "does not exist" in cli.error("open", tmp_path, tmp_path / "nowhere")
    with Library.open(library_home) as library:
        assert library.folders.roots() == []


@linux_only
def test_the_command_adds_its_folder_and_leaves_no_process_behind(outing, library_home):
    def alive():
        stats = []
        for path in Path("/proc").glob("[0-9]*/stat"):
            try:
                stats.append(path.read_text().rpartition(")")[2].split())
            except OSError:
                continue
        return [stat for stat in stats if int(stat[3]) == app.pid and stat[0] != "Z"]

    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    environment = os.environ | {"HF_HUB_OFFLINE": "1"}
    app = subprocess.Popen([*ALBUMTALE, outing], env=environment, start_new_session=True)
    try:
        with Library.open(library_home) as library:
            wait(library.events.timeline)
            app.send_signal(signal.SIGTERM)
            assert app.wait(30) == 0
            assert library.settings.get("window_geometry")
        wait(lambda: not alive())
    finally:
        app.kill()


def test_a_desktop_entry_starts_this_installation(qapp, tmp_path):
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(add_launcher(tmp_path, "linux"), encoding="utf-8")
    assert Path(entry["Desktop Entry"]["Icon"]).is_file()
    assert Path(shlex.split(entry["Desktop Entry"]["Exec"])[0]).name == "albumtale"
    assert exec_argument('/my $5 "50%"') == r'"/my \\$5 \\"50%%\\""'


def test_a_macos_bundle_has_its_program_and_icon(qapp, tmp_path):
    contents = add_launcher(tmp_path, "darwin") / "Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert os.access(contents / "MacOS" / about["CFBundleExecutable"], os.X_OK)
    assert (contents / "Resources" / about["CFBundleIconFile"]).read_bytes()[:4] == b"icns"
