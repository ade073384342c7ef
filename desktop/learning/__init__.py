"""Learning the user's style from the library, and the named writers that come of it."""
