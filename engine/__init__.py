"""Photos in, a title and sentences out."""
