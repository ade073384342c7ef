"""Making a writer for the library. The worker and the commands share these."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from safetensors import SafetensorError

from desktop.learning import choice
from desktop.learning.material import lesson_of, require_enough
from desktop.learning.report import Report
from desktop.learning.shelf import Shelf
from desktop.library import Library
from desktop.worker.messages import Learn, Train
from engine.errors import AlbumtaleError
from engine.recurrent.backbones import SIGLIP
from engine.runtime import Runtime
from engine.writers import MODEL_PREFIX, find_writer, shipped_writers
from training.learning.learn import OnAdvance, Plan, learn
from training.learning.lessons import Lesson
from training.loop import OnProgress


def learn_style(library: Library, runtime: Runtime, job: Learn, on_advance: OnAdvance) -> Report:
    """Keep a new writer, and switch to it if it beats the one that it was learned for."""
    shelf, in_use = Shelf(library.folder), choice.chosen(library).writer
    rival_name = job.writer or in_use
    if rival_name.startswith(MODEL_PREFIX):
        raise AlbumtaleError(f"{rival_name} cannot learn: name the narrator, tavst or srt.")
    rival, kept = find_writer(shelf.resolve(rival_name)), shelf.find(rival_name)
    # Starting afresh each time, it holds nothing of a story that has been hidden since.
    origin = shelf.origin_of(kept) if kept and kept.origin else rival
    with _plainly(), shelf.workshop() as workshop:
        name = shelf.vacant(job.name, "my-style")
        seen = kept.taught if kept else ()
        plan = Plan(_lessons(library, runtime), origin, rival, seen, workshop)
        verdict = learn(plan, runtime, on_advance)
        shelf.keep(
            workshop,
            workshop,
            name,
            origin=_reference(shelf, origin),
            voice=verdict.voice,
            taught=verdict.taught,
            figures={"loss": verdict.loss, "truth": verdict.truth, "better": verdict.better},
        )
    # A writer that the user chose in the meantime stands.
    if switched := verdict.better and choice.chosen(library).writer == in_use:
        choice.switch(library, name)
    photos = {x.id: x.photos for x in plan.lessons if x.id not in verdict.taught}
    return Report(name, rival_name, verdict, switched, photos)


def _lessons(library: Library, runtime: Runtime) -> list[Lesson]:
    require_enough(library)  # before a model is loaded, or even downloaded
    fingerprint = runtime.encoder.fingerprint
    with library.snapshot():
        lessons = [lesson_of(library, story, fingerprint) for story in require_enough(library)]
    return [replace(lesson, shots=runtime.embedded(lesson.shots)) for lesson in lessons]


def _reference(shelf: Shelf, folder: Path) -> str:
    """One that holds when the program or the library is moved."""
    if folder.parent == shelf.folder or folder in map(find_writer, shipped_writers()):
        return folder.name
    return str(folder.absolute())


def train_writer(library: Library, runtime: Runtime, job: Train, on_progress: OnProgress) -> str:
    """Train on a dataset, or go on where the same job stopped. Returns the new writer's name."""
    from training.data.features import Extractor
    from training.narrator.train import train_narrator
    from training.papers import train_paper
    from training.run import Job

    shelf = Shelf(library.folder)
    out = shelf.run_folder(ascii((job.kind, job.small, str(job.data.absolute()))))
    with _plainly(), shelf.workshop() as workshop:
        if job.kind == "narrator":
            train_narrator(job.data, out, runtime, on_progress=on_progress)
        else:
            # The papers' own backbones are another download, unless their features came along.
            backbone = SIGLIP if job.small and not (job.data / "resnet_features").is_dir() else None
            run = Job(job.data, out, Extractor(runtime, out / "features", on_progress), backbone)
            train_paper(job.kind, run, ["small"] * job.small)
        kept = shelf.keep(out, workshop, shelf.vacant("", job.kind))
        shutil.rmtree(out)
    return kept.name


@contextmanager
def _plainly() -> Iterator[None]:
    """safetensors reports a full disk as an error of its own."""
    try:
        yield
    except (OSError, SafetensorError) as error:
        full = getattr(error, "errno", None) == errno.ENOSPC or "No space left" in str(error)
        cause = "The disk is full" if full else f"Training stopped ({error})"
        raise AlbumtaleError(f"{cause}. Your writers are as they were.") from error
