"""The supported Python API: load a set, make a plan, generate. See docs/python-api.md."""

from arcgen.core.errors import ArcgenError
from arcgen.core.tasks import Pair, Task
from arcgen.endpoint.options import EndpointOptions
from arcgen.plan import Plan, base_plan, category_plan, load_plan, mechanic_plan
from arcgen.run.lifecycle import Outcome, generate
from arcgen.run.settings import Settings
from arcgen.sets.reference import load_reference
from arcgen.sets.taskfiles import TaskSet, read_tasks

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
