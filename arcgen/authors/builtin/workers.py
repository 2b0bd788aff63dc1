"""Where candidates are made: in worker processes, or in this one if there is no more than one."""

import pickle
from concurrent.futures import Future
from functools import cache

from arcgen.authors.author import Candidate
from arcgen.authors.builtin.compose import compose
from arcgen.authors.builtin.forecast import forecast, rule_effects
from arcgen.authors.builtin.ranking import Order
from arcgen.core.processes import core_count, process_pool
from arcgen.gates.known import public_sets
from arcgen.rules.builtin.likeness import look
from arcgen.rules.rejection import Rejection
from arcgen.sets.reference import Reference

# A worker needs about as long to start as to make this many tasks.
_TASKS_PER_WORKER = 24


class Workers:
    def __init__(self, reference: Reference, most: int, task_count: int) -> None:
        # Every process can load a public reference for itself.
        self._reference = None if reference.is_public else reference
        self._count = min(most, core_count(), task_count // _TASKS_PER_WORKER)
        self._pool = process_pool(self._count) if self._count > 1 else None
        self._pickled = pickle.dumps(self._reference if self._pool else None)

    def warm_up(self, task_count: int) -> None:
        if self._pool:
            for _ in range(min(self._count, task_count)):
                self._pool.submit(_load_tables)

    def submit(self, order: Order) -> Future[Candidate]:
        if self._pool:
            return self._pool.submit(_write_in_worker, order, self._pickled)
        done: Future[Candidate] = Future()
        try:
            done.set_result(write(order, self._reference))
        except Rejection as rejection:
            done.set_exception(rejection)
        return done

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def write(order: Order, reference: Reference | None) -> Candidate:
    rule, proof = compose(order, reference)
    variant = rule.recipe.family
    details = {
        "checks": proof.checks,
        "family": type(variant).__name__,
        "family_mechanic": variant.mechanic,
        "family_categories": list(variant.categories),
        "forecast": forecast(variant, proof.task, look(proof.task.pairs), order.scale)._asdict(),
    }
    return Candidate(proof.task, rule.sentence, rule, details)


def _load_tables() -> None:
    rule_effects()
    public_sets()


_unpickled = cache(pickle.loads)


def _write_in_worker(order: Order, reference: bytes) -> Candidate:
    return write(order, _unpickled(reference))
