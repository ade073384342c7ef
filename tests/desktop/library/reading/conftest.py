import pytest

from desktop.library.reading import PhotoFile, read_metadata, walk


@pytest.fixture(scope="session")
def read():
    """The metadata of the photo at a path, with whatever lies beside it."""

    def read(path):
        files = (found for found in walk(path.parent) if isinstance(found, PhotoFile))
        return read_metadata(next(file for file in files if file.path == path))

    return read
