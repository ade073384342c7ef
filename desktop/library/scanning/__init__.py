"""Bringing the library up to date with its folders. `pipeline.scan` runs the stages in order."""
