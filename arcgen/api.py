"""The supported Python API: load a set, make a plan, generate. See docs/python-api.md."""

from arcgen.endpoint.options import EndpointOptions
from arcgen.errors import ArcgenError
from arcgen.generation import Outcome, generate
from arcgen.plan import Plan, base_plan, category_plan, load_plan, mechanic_plan
from arcgen.reference import load_reference
from arcgen.settings import Settings
from arcgen.taskfiles import TaskSet, read_tasks
from arcgen.tasks import Pair, Task

__all__ = [
    "ArcgenError",
    "EndpointOptions",
    "Outcome",
    "Pair",
    "Plan",
    "Settings",
    "Task",
    "TaskSet",
    "base_plan",
    "category_plan",
    "generate",
    "load_plan",
    "load_reference",
    "mechanic_plan",
    "read_tasks",
]
