"""The gates a task must pass, shared by generation and audit."""
