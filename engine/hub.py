"""The pretrained models: downloaded once, then read from disk with no request. No torch."""

import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.errors import AlbumtaleError

# The hub's client reads these when it is imported. A download tells the hub nothing about the
# user, and its warnings would only precede our own one-line message.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_VERBOSITY", "error")

OnDownload = Callable[[str, int, int], None]  # model name, bytes done, bytes in all


@dataclass(frozen=True)
class Model:
    name: str
    purpose: str
    size: int  # bytes to download, for telling the user beforehand


ENCODER = Model("google/siglip2-base-patch16-224", "Groups and searches photos", 1_535_000_000)
NARRATOR = Model("HuggingFaceTB/SmolVLM2-500M-Video-Instruct", "Writes stories", 2_035_000_000)
MODELS = (ENCODER, NARRATOR)

# Data only: neither code nor a pickle is ever fetched.
_FILES = ["*.json", "*.jinja", "*.txt", "model*.safetensors"]


def find_local(name: str) -> Path | None:
    """The folder of a model that is wholly on this computer. `name` may itself be a folder."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
    except (OSError, ValueError):
        return None
    # Shards are named "model-00002-of-00005", and an interrupted download lacks some.
    shards = [path.stem.rpartition("-of-")[2] for path in folder.glob("*.safetensors")]
    return folder if shards and (not shards[0].isdigit() or int(shards[0]) == len(shards)) else None


def fetch(name: str, on_download: OnDownload | None = None) -> Path:
    """The model's folder, after downloading it if this is its first use."""
    if folder := find_local(name):
        return folder
    import httpx2
    from huggingface_hub.errors import DryRunError

    try:
        return _download(name, on_download or (lambda *_: None))
    except (DryRunError, httpx2.TransportError) as error:
        raise AlbumtaleError(
            f"Could not download {name} from huggingface.co: check the internet connection "
            "and try again. It is needed only once."
        ) from error
    except (OSError, ValueError, RuntimeError, httpx2.HTTPError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise AlbumtaleError(f"Could not download {name}: {cause}") from error


def _download(name: str, on_download: OnDownload) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download
    from tqdm import tqdm

    done = total = 0

    class Meter(tqdm):
        """Draws nothing. Once `total` is known, it passes on the bytes that arrive."""

        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **{**options, "disable": True})
            self.update(options.get("initial", 0))

        def update(self, n: float | None = 1) -> None:
            nonlocal done
            if total:
                done += int(n or 0)
                on_download(name, min(done, total - 1), total)

    files = snapshot_download(name, allow_patterns=_FILES, dry_run=True, tqdm_class=Meter)
    # The weights come last, so that a folder which has them is whole.
    files.sort(key=lambda file: file.filename.endswith(".safetensors"))
    total = sum(file.file_size or 0 for file in files if file.will_download)
    on_download(name, 0, total)
    paths = [hf_hub_download(name, file.filename, tqdm_class=Meter) for file in files]
    on_download(name, total, total)
    if not paths or not paths[-1].endswith(".safetensors"):
        raise ValueError("it has no safetensors weights")
    return Path(paths[-1]).parent


def disk_use(name: str) -> int:
    """Bytes that the model takes on disk; 0 until it is downloaded."""
    folder = find_local(name)
    return sum(file.stat().st_size for file in folder.iterdir()) if folder else 0


def fingerprint(folder: Path) -> str:
    """Identify weights by each tensor's name, shape and first bytes.

    Any further training changes it. Another revision, mirror or order of the same weights does
    not, and it reads a few hundred kilobytes instead of gigabytes.
    """
    samples = []
    for path in folder.glob("*.safetensors"):
        with path.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            try:
                header = json.loads(file.read(min(header_size, path.stat().st_size)))
            except ValueError:
                raise damaged(folder) from None
            header.pop("__metadata__", None)
            for name, tensor in header.items():
                start, end = tensor["data_offsets"]
                file.seek(8 + header_size + start)
                samples.append(
                    f"{name}{tensor['shape']}".encode() + file.read(min(end - start, 256))
                )
    return hashlib.sha256(b"".join(sorted(samples))).hexdigest()[:16]


def damaged(folder: Path) -> AlbumtaleError:
    return AlbumtaleError(f"The model in {folder} is damaged: delete it, and it downloads again.")
