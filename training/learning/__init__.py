"""Fine-tuning a writer on its owner's stories: the voice, and never the facts."""
