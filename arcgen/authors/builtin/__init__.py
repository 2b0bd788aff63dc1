"""The built-in author: rules composed from typed parts, with no model."""
