"""Rules that run: the interface, sandboxed programs and the built-in rules."""
