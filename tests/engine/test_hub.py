"""Downloads, against a hub of our own on the loopback address."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch
from safetensors.torch import save_file

from engine.hub import fingerprint

FILES = {"config.json": b"{}", "model.safetensors": b"w" * 5000, "evil.py": b"", "a.bin": b""}
COMMIT = "1" * 40
FETCH = """
from engine import hub, errors
try:
    print(sorted(p.name for p in hub.fetch("a/b", lambda *a: print(*a)).iterdir()))
except errors.AlbumtaleError as error:
    print(error)
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        if "/tree/" in self.path:
            listing = [
                {"type": "file", "path": n, "size": len(b), "oid": n} for n, b in FILES.items()
            ]
            body = json.dumps(listing).encode()
        elif "/api/" in self.path:
            body = json.dumps({"id": "a/b", "sha": COMMIT}).encode()
        else:
            body = FILES[self.path.rpartition("/")[2]]
        self.send_response(200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def fetch(hub, home):
    env = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    env |= {"HF_HOME": str(home), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
    done = subprocess.run([sys.executable, "-c", FETCH], env=env, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout.splitlines()


def test_a_model_downloads_once_and_as_data_only(hub, tmp_path):
    first = fetch(hub, tmp_path)
    assert (first[0], first[-2]) == ("a/b 0 5002", "a/b 5002 5002")
    assert first[-1] == "['config.json', 'model.safetensors']"
    hub.requests.clear()
    assert fetch(hub, tmp_path) == first[-1:]
    assert hub.requests == []


def test_no_network_is_one_line(hub, tmp_path):
    hub.shutdown()
    hub.server_close()
    (line,) = fetch(hub, tmp_path)
    assert "check the internet connection" in line


def test_a_fingerprint_follows_the_weights_and_not_the_files(tmp_path):
    def of(name, *shards):
        (tmp_path / name).mkdir()
        for i, shard in enumerate(shards):
            save_file(shard, tmp_path / name / f"{i}.safetensors", {"made": name})
        return fingerprint(tmp_path / name)

    a, b = {"a": torch.ones(3)}, {"b": torch.zeros(3)}
    assert of("whole", a | b) == of("split", b, a) != of("trained", a | {"b": torch.ones(3)})
