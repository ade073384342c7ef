"""The one place where a photo file becomes pixels."""

from engine.photo.loader import load_photo
from engine.photo.opening import UnreadablePhoto

__all__ = ["UnreadablePhoto", "load_photo"]
