"""Files to pieces, and pieces or marks back to files."""
