"""Authors supply a rule for each slot."""
