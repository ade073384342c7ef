"""Icons, prompts, topics and the small weights that ship with Albumtale."""

from pathlib import Path

ROOT = Path(__file__).parent
