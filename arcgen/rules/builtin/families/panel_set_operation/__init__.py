"""Panels are combined cell by cell."""
