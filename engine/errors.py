"""The error that a user is meant to read."""


class AlbumtaleError(Exception):
    """Something the user can act on. The message is one line that names the cause."""
