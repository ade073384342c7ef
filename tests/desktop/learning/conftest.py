import pytest

from desktop.library import Library
from tests.own_stories import write_own_stories


@pytest.fixture
def library(library_home, tmp_path):
    """Has ten stories of the user's."""
    with Library.open(library_home) as library:
        write_own_stories(library, tmp_path / "photos")
        yield library
