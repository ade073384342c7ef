"""A report on the installation."""

import shutil
from dataclasses import asdict
from importlib.util import find_spec

import click

from desktop.cli.context import App, pass_app
from engine.errors import AlbumtaleError


@click.command()
@pass_app
def doctor(app: App) -> None:
    """Report the device, the models, the library's health and what is missing."""
    from engine import hub
    from engine.writers import shipped_writers

    device = app.runtime.device.report
    sizes = {model: hub.disk_use(model.name) for model in hub.MODELS}
    missing = [
        f"{model.name} ({model.size / 1e9:.1f} GB) downloads when it is first needed."
        for model, size in sizes.items()
        if not size
    ]
    missing += _missing_programs()
    try:
        health = asdict(app.library.health())
        health["path"] = str(health["path"])
        summary = "{path}: {photos} photos, {stories} stories".format_map(health)
    except AlbumtaleError as error:
        health, summary = {"problems": [str(error)]}, "cannot be opened"
    report = {
        "device": asdict(device),
        "models": [{"name": model.name, "bytes": size} for model, size in sizes.items()],
        "writers": shipped_writers(),
        "library": health,
        "missing": missing,
    }
    rows = [
        ("Device", f"{device.name} ({device.kind}). {device.warning or device.reason}"),
        ("Precision", device.precision),
        *(("Model", f"{m.name}: {size / 1e9:.1f} GB") for m, size in sizes.items() if size),
        ("Writers", ", ".join(shipped_writers())),
        ("Library", summary),
        *(("Health", problem) for problem in health["problems"] or ["No problem found."]),
        *(("Missing", line) for line in missing or ["Nothing."]),
    ]
    app.show(report, "\n".join(f"{label:<11}{text}" for label, text in rows))


def _missing_programs() -> list[str]:
    from desktop.ui.requirements import require_window_system

    missing = []
    try:
        require_window_system()
    except AlbumtaleError as error:
        missing.append(str(error))
    if not all(map(find_spec, ("pycocoevalcap", "timm", "vaderSentiment"))):
        missing.append('Training and scoring on VIST need an extra: pip install ".[vist]".')
    if not shutil.which("java"):
        missing.append("METEOR scores need Java.")
    return missing


COMMANDS = [doctor]
