"""Objects change colour according to a property or a key."""
