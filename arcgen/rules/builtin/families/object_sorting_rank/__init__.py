"""Objects are ordered, or treated according to their rank."""
