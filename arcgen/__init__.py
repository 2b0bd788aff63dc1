"""Private ARC-AGI-1-style task sets that match the public one."""

__version__ = "0.2.0"
