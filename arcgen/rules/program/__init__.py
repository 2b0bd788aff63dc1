"""Rules that a model wrote as programs: their toolkit, the sandbox and their rivals."""
