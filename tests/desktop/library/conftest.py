import pytest

from desktop.library import Library
from tests.albums import make_album, write_all


@pytest.fixture
def library(library_home):
    with Library.open(library_home) as opened:
        yield opened


@pytest.fixture
def root(tmp_path):
    return tmp_path.resolve() / "Pictures"


@pytest.fixture
def walk(root):
    """The paths of one outing's five photos."""
    return make_album(root / "walk")


@pytest.fixture
def story(library, root, walk):
    """The walk's story, with the user's words as its second sentence."""
    library.scan([root])
    (story_id,) = write_all(library)
    second = library.streams.get(story_id).photo_ids[1]
    library.stories.edit(story_id, sentences={second: "My own words."})
    return library.stories.get(story_id)
