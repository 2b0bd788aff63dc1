"""Something is turned."""
