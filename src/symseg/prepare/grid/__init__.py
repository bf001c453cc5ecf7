"""Whether a file's bar lines fit its notes, and the tracker that lays true ones if not."""
