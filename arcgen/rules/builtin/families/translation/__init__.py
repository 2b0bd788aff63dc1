"""Families in which objects are moved or copied to another place."""
