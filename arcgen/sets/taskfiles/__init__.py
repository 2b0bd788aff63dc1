"""The one reader for ARC tasks, in every form that people have them."""

from arcgen.sets.taskfiles.names import file_stem
from arcgen.sets.taskfiles.reader import Problem, TaskSet, read_tasks

__all__ = ["Problem", "TaskSet", "file_stem", "read_tasks"]
