"""Families in which lines, rays or paths are drawn."""
