"""Training the narrator's adapter."""
