"""A story as a page of a photo book."""
