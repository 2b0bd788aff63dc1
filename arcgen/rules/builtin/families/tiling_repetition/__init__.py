"""A motif is repeated or a periodic pattern is extended."""
