"""Building a task from a rule, and the checks that it must pass in generation and audit."""
