"""Failures that end a command with one clear line instead of a traceback."""


class ArcgenError(Exception):
    """A failure whose message says what is wrong, where, and what to do."""

    exit_status = 1


class InputError(ArcgenError):
    """Bad usage or a bad file."""

    exit_status = 2


class Stopped(ArcgenError):
    """Work cannot go on for now (a bad key, a spent budget), but all that is done is kept."""
