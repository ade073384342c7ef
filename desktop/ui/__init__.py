"""The window: it shows the library and sends it commands."""
