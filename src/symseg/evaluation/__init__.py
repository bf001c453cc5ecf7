"""Scores for predicted boundaries."""
