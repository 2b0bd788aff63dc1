"""The figures by which sets are compared, and the sanity check."""
