"""The Java programs that come with pycocoevalcap: METEOR 1.5 and Stanford's tokeniser."""

import atexit
import shutil
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from engine.errors import AlbumtaleError
from engine.recurrent.extra import import_extra

_METEOR_OPTIONS = {"album": ["-t", "hter"], "coco": ["-norm"]}


def require_java() -> tuple[list[str], Path]:
    """The command that starts Java, and pycocoevalcap's folder."""
    folder = Path(next(iter(import_extra("pycocoevalcap").__path__)))
    if not (java := shutil.which("java")):
        raise AlbumtaleError("METEOR needs Java, and there is no `java` on the PATH: install it.")
    # The locale must not decide how text is read or numbers are printed.
    locale = ["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Duser.language=en"]
    return [java, *locale, "-Duser.country=US", "-XX:+UseSerialGC"], folder


def coco_tokenise(texts: Sequence[str]) -> list[str]:
    """As the COCO scorer does: Penn Treebank tokens in lower case, without punctuation."""
    java, folder = require_java()
    dropped = set(import_extra("pycocoevalcap.tokenizer.ptbtokenizer").PUNCTUATIONS)
    jar = folder / "tokenizer" / "stanford-corenlp-3.4.1.jar"
    program = ["edu.stanford.nlp.process.PTBTokenizer", "-preserveLines", "-lowerCase"]
    lines = "".join(f"{_one_line(text)}\n" for text in texts).encode(errors="replace")
    done = subprocess.run([*java, "-cp", str(jar), *program], input=lines, capture_output=True)
    rows = done.stdout.splitlines()
    if done.returncode or len(rows) != len(texts):
        raise AlbumtaleError("The COCO tokeniser failed: check that `java -version` works.")
    return [" ".join(w for w in row.decode().split(" ") if w and w not in dropped) for row in rows]


class Meteor:
    """One running METEOR. Requests go in bulk, so neither side waits for the other."""

    def __init__(self, protocol: str) -> None:
        java, folder = require_java()
        jar = folder / "meteor" / "meteor-1.5.jar"
        options = ["-", "-", "-stdio", "-l", "en", *_METEOR_OPTIONS[protocol]]
        # It ends by itself when its input closes, even if this process is killed.
        self._process = subprocess.Popen(
            [*java, "-Xms1G", "-Xmx2G", "-jar", str(jar), *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        atexit.register(self.close)

    def statistics(self, texts: Sequence[str], references: Sequence[Sequence[str]]) -> np.ndarray:
        """[texts, counts]: how each text aligns with the best of its references."""
        lines = [
            " ||| ".join(["SCORE", *map(_one_line, wanted), _one_line(text)])
            for text, wanted in zip(texts, references, strict=True)
        ]
        distinct = list(dict.fromkeys(lines))
        answers = dict(zip(distinct, self.ask(distinct, len(distinct)), strict=True))
        return np.array([answers[line].split() for line in lines], float)

    def evaluate(self, statistics: np.ndarray) -> tuple[np.ndarray, float]:
        """The score of each row of counts, and that of all together, which is not their mean."""
        rows = (" ".join(map(str, row)) for row in statistics.tolist())
        *each, together = self.ask([" ||| ".join(["EVAL", *rows])], len(statistics) + 1)
        return np.array(each, float), float(together)

    def ask(self, lines: Sequence[str], answers: int) -> list[str]:
        source, sink = self._process.stdout, self._process.stdin
        assert source and sink

        def send() -> None:
            with suppress(OSError, ValueError):  # the reader reports it
                sink.write("".join(f"{line}\n" for line in lines).encode(errors="replace"))
                sink.flush()

        threading.Thread(target=send, daemon=True).start()
        try:
            replies = [source.readline().decode() for _ in range(answers)]
            if not all(replies):
                raise AlbumtaleError("METEOR stopped: it needs a working Java and 2 GB of memory.")
        except BaseException:  # unread answers would be taken for those of the next request
            self.close()
            meteor.cache_clear()
            raise
        return replies

    def close(self) -> None:
        self._process.kill()
        self._process.wait()


@cache
def meteor(protocol: str) -> Meteor:
    """The one METEOR of a protocol. It takes seconds to start, which it does in the background."""
    return Meteor(protocol)


def _one_line(text: str) -> str:
    return " ".join(text.replace("|||", " ").split())
