"""Data, objectives, the training loop and metrics."""
