"""From any piece to the one line of notes that the phrase methods read."""
