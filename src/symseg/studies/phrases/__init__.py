"""Experiments on the phrase methods."""
