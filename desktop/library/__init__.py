"""The photos, events and stories that are kept on disk. No Qt and no torch."""

from desktop.library.library import Library

__all__ = ["Library"]
