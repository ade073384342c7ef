"""The measured process of `tests.benchmarks.window`: the real command, with a script at the wheel.

Arguments: the time of the launch, and a folder to add. Without the folder it only starts.
"""

import json
import random
import resource
import sys
import time
from collections import defaultdict
from pathlib import Path

FRAME = 1 / 60


class Tour:
    def __init__(self, window):
        from PySide6.QtCore import Qt, QTimer

        self.window, self.session, self.view = window, window.session, window.browser.timeline.view
        self.figures = {"drafts": 0}
        self.phase, self.turns = None, defaultdict(list)
        self.last = time.perf_counter(), time.thread_time()
        self.script = self.run()
        self.timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.turn)
        self.timer.start()

    def turn(self):
        now = time.perf_counter(), time.thread_time()
        if self.phase:
            self.turns[self.phase].append((now[0] - self.last[0], now[1] - self.last[1]))
        self.last = now
        try:
            next(self.script)
        except StopIteration:
            self.finish()
        except Exception:
            self.window.close()
            raise

    def wait(self, seconds, until=lambda: False, each_frame=lambda: None):
        deadline, frame = time.perf_counter() + seconds, 0
        while (now := time.perf_counter()) < deadline and not until():
            if now >= frame:
                frame = now + FRAME
                each_frame()
            yield

    def scroll(self):
        """A fast wheel, and about once a second a jump with the scrubber."""
        bar = self.view.verticalScrollBar()
        bar.setValue(
            random.randrange(bar.maximum()) if random.random() < FRAME else bar.value() + 60
        )

    def run(self):
        pictures, library = self.session.pictures, self.session.library
        shown = []
        pictures.loaded.connect(lambda _: shown.append(True))
        yield from self.wait(60, lambda: shown and len(shown) >= len(self.view.in_sight()))
        assert shown
        yield  # for them to be painted
        self.figures |= {"usable": time.time() - float(sys.argv[1]), "busy": time.process_time()}
        if len(sys.argv) < 3:
            return
        import numpy as np

        from desktop.worker.messages import Drafted
        from tests.benchmarks.library_generator import FINGERPRINT, WIDTH

        def count(notice):
            self.figures["drafts"] += isinstance(notice, Drafted)

        self.session.models.noticed.connect(count)
        before = library.photos.count()
        yield  # the imports and the count above are the benchmark's, not the window's
        self.session.scan([Path(sys.argv[2])])
        self.phase = "scrolling while indexing"
        yield from self.wait(10, each_frame=self.scroll)
        yield from self.wait(30, lambda: not self.session.scanner.progress, self.scroll)

        self.phase = "opening an event and watching its story"
        events = self.window.browser.timeline.subjects
        event = next(e for e in events if e.photo_count > 20 and not e.story_count)
        self.window.open_event(event.id)
        self.session.backlog.start()
        yield from self.wait(45, lambda: self.window.event_page.editor.tale.whole)

        self.phase = "scrolling while writing"
        self.window.event_page.editor.rewrite()
        self.window.back()
        yield from self.wait(10, each_frame=self.scroll)

        self.phase = "searching"
        self.window.browser.sidebar.searched.emit("boats at sunset")
        # The real query only meets the few photos embedded so far. This one loads all the rest.
        found, query = [], np.full(WIDTH, WIDTH**-0.5, np.float32)
        self.session.desk.ask(lambda lib: lib.search("waves", query, FINGERPRINT), found.extend)
        yield from self.wait(5)
        yield from self.wait(20, lambda: found)
        assert found
        self.phase = None
        self.figures["added"] = library.photos.count() - before

    def finish(self):
        self.timer.stop()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        if (status := Path("/proc/self/status")).exists():  # Linux's rusage counts the parent too
            peak = int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        size = self.window.size() * self.window.devicePixelRatioF()
        stalls = {
            phase: [
                *map(max, zip(*turns, strict=True)),
                sum(t[0] > 0.05 for t in turns),
                len(turns),
            ]
            for phase, turns in self.turns.items()
        }
        screen = f"a window of {size.width()}x{size.height()}"
        figures = {"memory": peak, "stalls": stalls, "screen": screen, "quit": time.time()}
        print(json.dumps(self.figures | figures))
        self.window.close()


def main():
    from desktop.cli.main import main
    from desktop.ui import app

    def open_and_drive(library, open_window=app.open_window):
        window = open_window(library)
        if window.width() < 1000:  # the off-screen platform's screen is a small square
            window.showNormal()
            window.resize(1632, 918)
        window.tour = Tour(window)
        return window

    random.seed(0)
    app.open_window = open_and_drive
    main([])


if __name__ == "__main__":
    main()
