"""Stories to learn from, and the features of their photos."""
