"""A figure is completed so that it becomes symmetric."""
