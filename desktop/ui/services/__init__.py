"""What the window does off its own thread: reading, decoding, scanning and writing."""
