"""The supported Python API: what the scripts do, as calls. See docs/python-api.md."""

from arcgen.audit import Audit, Finding, audit
from arcgen.core.errors import ArcgenError
from arcgen.core.fingerprint import fingerprint
from arcgen.core.tasks import Pair, Task
from arcgen.endpoint.options import EndpointOptions
from arcgen.export import Export, export
from arcgen.labelling.batch import Labelled, describe_tasks, label_tasks
from arcgen.plan import Plan, base_plan, category_plan, load_plan, mechanic_plan
from arcgen.run.lifecycle import Outcome, generate, resume
from arcgen.run.settings import Settings
from arcgen.scoring.comparison.compare import compare
from arcgen.scoring.score import Scored, estimate_scoring, score
from arcgen.scoring.settings import ScoreSettings
from arcgen.scoring.solvers import Predictions
from arcgen.sets.reference import load_reference
from arcgen.sets.taskfiles import TaskSet, read_tasks
from arcgen.views.images import Drawn, visualize

__all__ = [
    "ArcgenError",
    "Audit",
    "Drawn",
    "EndpointOptions",
    "Export",
    "Finding",
    "Labelled",
    "Outcome",
    "Pair",
    "Plan",
    "Predictions",
    "ScoreSettings",
    "Scored",
    "Settings",
    "Task",
    "TaskSet",
    "audit",
    "base_plan",
    "category_plan",
    "compare",
    "describe_tasks",
    "estimate_scoring",
    "export",
    "fingerprint",
    "generate",
    "label_tasks",
    "load_plan",
    "load_reference",
    "mechanic_plan",
    "read_tasks",
    "resume",
    "score",
    "visualize",
]
