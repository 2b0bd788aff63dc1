"""Writing a set out for other tools."""
