"""Experiments on the section methods."""
