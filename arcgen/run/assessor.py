"""The sanity check and its chart, prepared for while a run's tasks are still being made."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import Self

from arcgen.core.processes import core_count, process_pool
from arcgen.core.slots import Slot
from arcgen.core.tasks import Task
from arcgen.sets.reference import Reference
from arcgen.stats.difficulty import Evidence
from arcgen.stats.features import profile
from arcgen.stats.sanity import Comparison, compare

Assessment = tuple[Comparison, bytes]

# Fewer built-in tasks are made before another process is ready.
_SLOTS_WORTH_A_PROCESS = 24


class Assessor:
    def __init__(self, reference: Reference, local_slots: int) -> None:
        """This machine is to fill `local_slots`. A run that waits for a model has time for a thread."""
        self._reference = reference
        apart = local_slots >= _SLOTS_WORTH_A_PROCESS and core_count() > 1
        self._helper: Executor = process_pool(1) if apart else ThreadPoolExecutor(1)
        self._helper.submit(_prepare, reference)

    def start(
        self, tasks: Mapping[str, Task], slots: Sequence[Slot], evidence: Evidence | None
    ) -> Callable[[], Assessment]:
        """Begin to assess the set, and return a function that waits for the result."""
        job = tasks, self._reference, slots, evidence
        pending = None
        # A Ctrl-C ends a helper that is still starting, and the run's files must be written all the same.
        with suppress(BrokenExecutor):
            pending = self._helper.submit(_assess, *job)

        def wait() -> Assessment:
            with suppress(BrokenExecutor):
                if pending:
                    return pending.result()
            return _assess(*job)

        return wait

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._helper.shutdown(cancel_futures=True)


def _prepare(reference: Reference) -> None:
    import_module("arcgen.views.chart")
    for task in reference.tasks.values():
        profile(task)


def _assess(
    tasks: Mapping[str, Task], reference: Reference, slots: Sequence[Slot], evidence: Evidence | None
) -> Assessment:
    from arcgen.views.chart import distribution_chart

    comparison = compare(tasks, reference, slots, evidence)
    return comparison, distribution_chart(tasks, reference, comparison.difficulty)
