"""A library's worth of stories that a user wrote, in a diary's voice."""

from tests.albums import make_album

THINGS = ["boat", "dog", "cake", "hill", "tree", "road", "bird", "lake", "barn", "gate", "kite"]


def write_own_stories(library, folder, count=10):
    """Two photos to a story, and a month between stories. Zorblax is in the first three."""
    for n in range(count):
        make_album(folder / str(n), f"2021-{n + 1:02}-05 14:00", count=2)
    library.scan([folder])
    for n, thing in enumerate(THINGS[:count]):
        photos = [photo.id for photo in library.photos.in_folder(folder / str(n))]
        who = "Zorblax" if n < 3 else "nobody"
        lines = [f"Dear diary, I saw a {thing} with {who}.", f"Wow! A splendiferous {thing}!"]
        story = library.streams.create(photos)
        library.stories.edit(story, f"The {thing}", dict(zip(photos, lines, strict=True)))
