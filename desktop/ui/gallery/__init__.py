"""The scrolling view of pictures under headings, shared by events and photos."""
