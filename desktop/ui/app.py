"""Starting and ending the application."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from desktop.library import Library
from desktop.ui.launcher import DESKTOP_NAME
from desktop.ui.look import fonts
from desktop.ui.look.glyphs import APP_ICON
from desktop.ui.look.theme import Theme
from desktop.ui.main_window import MainWindow
from desktop.ui.requirements import NO_DISPLAY
from desktop.ui.services.models import MakeWorker
from desktop.ui.session import Session
from desktop.ui.tuning import tune
from desktop.worker.client import ModelWorker

_FIRST_SCREEN_MS = 500  # for which it has the processor to itself


def run(library: Library, folders: Sequence[Path]) -> None:
    """Show the window until it is closed."""
    app = start_qt()
    window = open_window(library)
    tune(app)
    window.closed.connect(app.quit)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    sys.excepthook = _reporter(window)
    QTimer.singleShot(_FIRST_SCREEN_MS, window, window.begin_work)
    if folders:
        window.session.scan(list(folders))
    try:
        app.exec()
    finally:
        window.session.close()


def start_qt() -> QApplication:
    usual = qInstallMessageHandler(_without_abort)
    app = QApplication(["albumtale"])
    qInstallMessageHandler(usual)
    app.setApplicationName("Albumtale")
    app.setDesktopFileName(DESKTOP_NAME)
    app.setWindowIcon(QIcon(str(APP_ICON)))
    app.setFont(fonts.sans())
    return app


def open_window(library: Library, make_worker: MakeWorker = ModelWorker) -> MainWindow:
    session = Session(library, make_worker)
    window = MainWindow(session, Theme(session.preferences["appearance"]))
    window.show()
    return window


def _without_abort(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    """Qt aborts when it cannot reach the display that the environment names."""
    if kind == QtMsgType.QtFatalMsg:
        print(f"Error: {NO_DISPLAY}", file=sys.stderr, flush=True)
        os._exit(1)


def _reporter(window: MainWindow) -> Callable[..., None]:
    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        window.banner.warn(f"Something went wrong ({error}). What you saved is safe.")

    return report
