"""The "Learn my style" page, and the training that goes on behind it."""
