import subprocess
import sys

from PIL import Image

# A deadlock of Python's lock would stop the tests too, so this runs in a process of its own.
DECODE_WHILE_PAINTING = """
import faulthandler, sys, threading
from pathlib import Path
from PySide6.QtGui import QImage
from desktop.ui.services.decoding import from_thumbnail
import desktop.ui.app  # as in the window, PySide has set up its main types before any thread runs

def decode():
    for _ in range(3000):
        sizes.append(from_thumbnail(Path(sys.argv[1]), (8, 8))[0].width())

faulthandler.dump_traceback_later(30, exit=True)
sys.setswitchinterval(1e-5)
sizes, data = [], b"no picture"
(thread := threading.Thread(target=decode)).start()
while thread.is_alive():
    QImage.fromData(data)  # takes the plug-ins' lock, and keeps Python's
assert sizes == [8] * 3000
"""


def test_decoding_does_not_deadlock_with_a_thread_that_asks_for_an_image_plug_in(
    tmp_path, pytestconfig
):
    Image.new("RGB", (16, 16)).save(path := tmp_path / "thumbnail.jpg")
    command = [sys.executable, "-c", DECODE_WHILE_PAINTING, path]
    subprocess.run(command, cwd=pytestconfig.rootpath, check=True)
