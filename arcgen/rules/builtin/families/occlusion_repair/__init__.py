"""A hidden or missing part of a pattern is restored."""
