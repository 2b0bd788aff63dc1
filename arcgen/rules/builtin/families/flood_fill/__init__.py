"""Families in which enclosed or connected areas are filled."""
