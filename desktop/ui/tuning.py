"""Settings of the interpreter that keep a window smooth and small."""

import ctypes
import gc
import platform
import sys

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

_NEVER = 2**30
_M_MMAP_THRESHOLD = -3  # from glibc's malloc.h


def tune(app: QApplication) -> None:
    # Each of Qt's many calls into Python can wait this long for a thread that is busy.
    sys.setswitchinterval(0.0005)
    # A full collection stops every thread for several frames, so it waits until nobody looks.
    gc.freeze()
    gc.set_threshold(5000, 2, _NEVER)
    app.applicationStateChanged.connect(_collect_unseen)
    if platform.libc_ver()[0] == "glibc":
        # Or glibc learns to keep the memory of freed pictures, in a pool for each thread.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 512 * 1024)


def _collect_unseen(state: Qt.ApplicationState) -> None:
    if state != Qt.ApplicationState.ApplicationActive:
        gc.collect()
