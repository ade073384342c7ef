"""Where an export may go, and putting it there whole or not at all."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from desktop.library import Library
from engine.errors import AlbumtaleError


class AlreadyExists(AlbumtaleError):
    def __init__(self, paths: list[Path]) -> None:
        others = f" and {len(paths) - 1:,} more already exist" if paths[1:] else " already exists"
        self.what = f"{paths[0].name}{others}"
        super().__init__(f"{paths[0]}{others}: choose another name, or use --force.")


class _PhotoFolders:
    """Listed once, since a split export asks about a folder of pictures for each story."""

    def __init__(self, library: Library) -> None:
        tree = library.folders.tree()
        self._paths = {known.path for known in tree}
        self._by_identity = {
            identity: known.path
            for known in tree
            if not known.offline and (identity := _identity(known.path))
        }

    def around(self, folder: Path) -> Path | None:
        for path in (Path(os.path.abspath(folder)), Path(os.path.realpath(folder))):
            for step in (*reversed(path.parents), path):
                if step in self._paths:
                    return step
                if (identity := _identity(step)) in self._by_identity:
                    return self._by_identity[identity]
        return None

    def check(self, folder: Path) -> None:
        if photos := self.around(folder):
            raise AlbumtaleError(
                f"{photos} is one of your photo folders, and Albumtale never writes in those: "
                "export to another place."
            )


def photo_folder_around(library: Library, folder: Path) -> Path | None:
    """The library's folder that holds this one, whichever links or spelling lead to it."""
    return _PhotoFolders(library).around(folder)


def check_folder(library: Library, folder: Path) -> None:
    _PhotoFolders(library).check(folder)


def check_targets(library: Library, targets: list[Path], overwrite: bool) -> None:
    existing = [target for target in targets if os.path.lexists(target)]
    for target in existing:
        if not target.is_file():
            raise AlbumtaleError(f"{target} is not an ordinary file: choose another name.")
        if _is_photo(target):
            raise AlbumtaleError(f"{target} is a photo, and an export never replaces one.")
        if target.name.lower().startswith("library.db") and target.parent.samefile(library.folder):
            raise AlbumtaleError(f"{target} is the library itself: choose another name.")
    if existing and not overwrite:
        raise AlreadyExists(existing)


def picture_name(label: str, jpeg: bytes) -> str:
    """Ends in a digest, by which a later export can tell our copies from anyone's photos."""
    return f"{label}-{hashlib.sha256(jpeg).hexdigest()[:8]}.jpg"


def pictures_folder(document: Path) -> Path:
    return document.with_name(f"{document.stem}-pictures")


@contextmanager
def staging(library: Library, folder: Path, overwrite: bool) -> Iterator[Path]:
    """Yield an empty folder to write in. If the block succeeds, its files move to `folder`."""
    nearest = next(step for step in (folder, *folder.parents) if os.path.lexists(step))
    work = nearest / f".albumtale-{secrets.token_hex(6)}.part"
    work.mkdir()
    try:
        (new := work / "new").mkdir()
        (old := work / "old").mkdir()
        yield new
        _move_in(library, new, folder, old, overwrite)
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _move_in(library: Library, new: Path, folder: Path, old: Path, overwrite: bool) -> None:
    documents = [folder / path.name for path in new.iterdir() if path.is_file()]
    check_targets(library, documents, overwrite)  # again, since writing may have taken minutes
    replaced = [document for document in documents if document.exists()]
    albums = [folder / path.name for path in new.iterdir() if path.is_dir()]
    photo_folders = _PhotoFolders(library)
    for album in albums:
        if album.exists():
            photo_folders.check(album)
    for document in replaced:
        with (new / document.name).open("rb+") as written:
            os.fsync(written.fileno())
    # A replaced document's pictures go with it: one of them may have been hidden since. Those
    # beside "a.pdf" are not its own, but those of "a.md".
    illustrated = [
        document
        for document in replaced
        if document.suffix.lower() == ".md" or pictures_folder(new / document.name).is_dir()
    ]
    outdated = [
        picture
        for album in map(pictures_folder, illustrated)
        if album.is_dir() and not photo_folders.around(album)
        for picture in album.iterdir()
        if _is_our_copy(picture)
    ]
    with ExitStack() as undo:

        def move(source: Path, target: Path) -> None:
            source.rename(target)
            undo.callback(target.rename, source)

        for step in (*reversed(folder.parents), folder, *albums):
            if not step.exists():
                step.mkdir()
                undo.callback(step.rmdir)
        for number, path in enumerate(replaced + outdated):
            move(path, old / str(number))
        for album in albums:
            for picture in list((new / album.name).iterdir()):
                if not os.path.lexists(target := album / picture.name):
                    move(picture, target)
                elif not _is_our_copy(target):
                    raise AlbumtaleError(f"{target} was changed, and an export never replaces it.")
        for document in documents:
            move(new / document.name, document)
        undo.pop_all()


def _is_our_copy(path: Path) -> bool:
    if path.suffix != ".jpg" or not path.is_file():
        return False
    return path.name == picture_name(path.name.rpartition("-")[0], path.read_bytes())


def _is_photo(path: Path) -> bool:
    from engine.photo import opening

    if path.suffix.lower() in opening.PICTURE_SUFFIXES | opening.RAW_SUFFIXES:
        return True
    with suppress(AlbumtaleError), opening.explaining(path), opening.open_picture(path):
        return True
    return False


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return (status.st_dev, status.st_ino) if status.st_ino else None
    return None
