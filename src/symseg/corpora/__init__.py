"""Collections of labelled music, and how they are fetched, split and stored."""
