"""The two studies' tables and figures, and experiments on our own methods."""
