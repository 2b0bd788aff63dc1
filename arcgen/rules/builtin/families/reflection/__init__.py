"""Something is mirrored across an axis."""
