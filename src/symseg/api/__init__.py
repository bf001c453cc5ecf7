"""The functions that programs call, and that the commands wrap."""
