"""Sets of tasks on disk: the public ones, the reference, task files and run folders."""
