"""Beats and downbeats. A boundary is a beat, and its label is its number in the bar."""
