"""Topic-Aware Visual Story Telling (Wang et al., COLING 2020)."""
