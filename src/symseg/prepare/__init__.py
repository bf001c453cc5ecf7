"""From a piece as its file has it to what a method sees."""
