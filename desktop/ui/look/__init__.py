"""Colours, type, icons and wording."""
