"""The thesis's tables and figures."""
