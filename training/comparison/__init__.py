"""Blind comparisons of two sets of stories, as in the papers' studies with readers."""
