"""Photos in a grid, and one at a time."""
