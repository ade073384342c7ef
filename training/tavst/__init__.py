"""Training Topic-Aware Visual Story Telling."""
