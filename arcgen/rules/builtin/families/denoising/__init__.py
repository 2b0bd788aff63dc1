"""Stray cells are removed or corrected."""
