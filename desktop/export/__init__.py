"""Taking stories out of the library. `exporting.export` runs an export; a format is one module."""
