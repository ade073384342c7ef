"""Scores of written stories."""
