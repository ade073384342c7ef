"""The application: library, window, exports and command line."""
