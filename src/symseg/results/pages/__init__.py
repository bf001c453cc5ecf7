"""Pages on which a musician listens to segments and corrects them, and their index."""
