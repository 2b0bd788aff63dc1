"""The names under which a browser saves work on a set, and by which a folder of pictures knows its set."""

from dataclasses import dataclass
from typing import Self

from arcgen.sets.runfolder import TASKS
from arcgen.sets.taskfiles import TaskSet
from arcgen.views.manifest import Manifest, short_hash
from arcgen.views.page import task_key


@dataclass(frozen=True)
class SetKeys:
    # A run's stays the same when it is moved, and when tasks are replaced. Another set's follows its path.
    own: str
    # The key that release 0.1.0 gave the set where it is now.
    first: str
    # Changes with any task.
    content: str

    @classmethod
    def of(cls, task_set: TaskSet) -> Self:
        first = short_hash(_place(task_set))
        own = f"run-{task_set.run.run_id}" if task_set.run else f"set-{first}"
        return cls(own, first, short_hash("".join(task_key(*entry) for entry in task_set.tasks.items())))

    def describe(self, drawn: Manifest) -> bool:
        """Whether these pictures are of this set, as it is now or from before it was edited or moved."""
        return drawn.set_key in (self.own, self.first) or drawn.content_key == self.content

    def earlier(self, drawn: Manifest | None) -> list[str]:
        """Where work on this set may have been saved before, latest first."""
        inherited = [drawn.set_key, *drawn.earlier_keys] if drawn and self.describe(drawn) else []
        return [key for key in dict.fromkeys([*inherited, self.first]) if key != self.own]


def _place(task_set: TaskSet) -> str:
    if task_set.run:
        return task_set.run.path.resolve().name
    if task_set.path is None:
        return task_set.name
    path = task_set.path.resolve()
    return str(path.parent if path.name == TASKS else path)
