"""Families in which things slide or fall until something stops them."""
