"""The tasks that a new one must not repeat: the run's own, past and present, and those of excluded sets."""

from collections import Counter
from collections.abc import Collection, Iterable

from arcgen.authors.author import Attempt, Author, Candidate
from arcgen.core.source import RuleSource
from arcgen.core.tasks import Task
from arcgen.core.terminal import notice
from arcgen.gates.proof import Accepted
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Rule, RuleError
from arcgen.rules.stored import RuleRetired, load_rule
from arcgen.run.exclusions import ExcludedSet
from arcgen.run.ledger import Kept, Ledger

EXCLUDED = "excluded"


class History:
    """Tells the gates and the author of each such task."""

    def __init__(self, author: Author) -> None:
        self._author = author
        self._own = Accepted()
        self._excluded = Accepted()
        self._rules: dict[str, Rule | None] = {}
        self._failures: Counter[str] = Counter()

    def exclude(self, sets: Iterable[ExcludedSet]) -> None:
        for excluded in sets:
            for one in excluded.tasks:
                rule = self._load(one.source, one.task)
                self._excluded.add(f"{excluded.about.name}: {one.task_id}", one.task, rule)
                self._author.exclude(one.task, one.sentence, rule)

    def remember(self, ledger: Ledger, leaving: Collection[int]) -> None:
        """Take in what a run has made so far. The tasks of the `leaving` slots count as replaced."""
        staying = {kept.task_id for index, kept in ledger.kept.items() if index not in leaving}
        for kept in sorted(ledger.ever_kept.values(), key=lambda kept: kept.task_id in staying):
            self.add(kept, self._load(kept.source, kept.task), replaced=kept.task_id not in staying)

    def add(self, kept: Kept, rule: Rule | None, *, replaced: bool = False) -> None:
        self._rules[kept.task_id] = rule
        self._own.add(kept.task_id, kept.task, rule)
        self.hand_to_author(kept, replaced=replaced)

    def hand_to_author(self, kept: Kept, *, replaced: bool = False) -> None:
        attempt = Attempt(kept.slot_index, kept.attempt, kept.slot, seed=0)
        candidate = Candidate(kept.task, kept.sentence, self._rules[kept.task_id], kept.details)
        self._author.keep(attempt, candidate, replaced=replaced)

    def check(self, candidate: Candidate) -> None:
        """Raise Rejection if the candidate repeats any of these tasks."""
        self._author.check(candidate)
        if other := self._excluded_twin(candidate.task, candidate.rule):
            raise Rejection(EXCLUDED, other=other)
        self._own.check(candidate.task, candidate.rule)

    def repeats_excluded(self, kept: Kept) -> bool:
        return bool(self._excluded_twin(kept.task, self._rules[kept.task_id]))

    def mention_unrunnable(self) -> None:
        for problem, count in self._failures.most_common(3):
            notice(
                f"{count} of the stored rules cannot be run ({problem}). Their tasks stay as they are, "
                "and new rules are still tried on them."
            )

    def _excluded_twin(self, task: Task, rule: Rule | None) -> str | None:
        try:
            self._excluded.check(task, rule)
        except Rejection as rejection:
            return rejection.other
        return None

    def _load(self, source: RuleSource | None, task: Task) -> Rule | None:
        try:
            return load_rule(source, task) if source else None
        except RuleError as error:
            self._failures[_why(error)] += 1
            return None


def _why(error: RuleError) -> str:
    """Without the error's text, which may quote a rule."""
    return f"version {error.version} runs them" if isinstance(error, RuleRetired) else "the audit says why"
