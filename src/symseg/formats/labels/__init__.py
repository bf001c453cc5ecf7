"""Boundaries that are kept apart from the music."""
