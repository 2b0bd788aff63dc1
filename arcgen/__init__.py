"""Private ARC-AGI-1-style task sets that match the public one."""
