"""Scoring a solver on a private set and on the public one."""
