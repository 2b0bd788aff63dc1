"""What an audit finds, how grave each kind is, and how it is shown."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from arcgen.core.tasks import Grid, shape
from arcgen.core.terminal import counted, result, show_table
from arcgen.stats.sanity import Comparison

FAULT = "fault"
NOTE = "note"

# What people put in a set on purpose, or what is not about any one task. Every other kind is a fault.
NOTE_KINDS = frozenset(
    {
        "blank_grid",
        "blank_test_output",
        "identity_pair",
        "repeated_answer",
        "repeated_pair",
        "test_mirrors_train",
        "one_pair_changes_size",
        "one_flat_output",
        "rule_retired",
        "too_plain",
        "shortcut_fits",
        "no_test_answer",
        "public_set",
        "distribution_differs",
        "unfinished_run",
    }
)
_SHOWN_PER_KIND = {FAULT: 50, NOTE: 5}


@dataclass(frozen=True)
class Finding:
    """`task` is None for a finding about the whole set. `detail` never tells anything of a rule."""

    task: str | None
    kind: str
    detail: str
    other: str | None = None

    @property
    def severity(self) -> str:
        return NOTE if self.kind in NOTE_KINDS else FAULT

    def to_json(self) -> dict[str, str | None]:
        return asdict(self) | {"severity": self.severity}


@dataclass(frozen=True)
class Audit:
    name: str
    task_count: int
    # How many of the tasks had a rule that could be run.
    replayed: int
    findings: list[Finding]
    distribution: Comparison
    fingerprint: str
    # Whether that is the fingerprint that was expected; None if none was.
    as_expected: bool | None = None

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == FAULT]

    def to_json(self) -> dict[str, Any]:
        return {
            "findings": [finding.to_json() for finding in self.findings],
            "distribution": self.distribution.to_json(),
            "num_tasks": self.task_count,
            "num_replayed": self.replayed,
            "fingerprint": self.fingerprint,
        }

    def show(self) -> None:
        self.distribution.show()
        ordered = sorted(self.findings, key=lambda finding: (finding.severity != FAULT, finding.kind))
        if ordered:
            _show_findings(ordered)
        faults = len(self.faults)
        counts = f"{counted(faults, FAULT)} and {counted(len(ordered) - faults, NOTE)}"
        result(f"\n{self.name}: {counts} in {counted(self.task_count, 'readable task')}.")
        if self.replayed:
            result(f"Replayed the rules of {self.replayed:,} of them.")
        else:
            result("No rule was replayed, so a wrong answer or a repeated rule would not have been found.")
        verdict = {None: "", True: " (as expected)", False: " (NOT the expected one)"}[self.as_expected]
        result(f"Fingerprint: {self.fingerprint}{verdict}")


def grid_difference(grid: Grid, other: Grid) -> str:
    if not grid or not other or shape(grid) != shape(other):
        return "in size"
    cells = [(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell != other[r][c]]
    return "in {}, from row {}, column {}".format(counted(len(cells), "cell"), *cells[0])


def _show_findings(findings: list[Finding]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    result()
    for finding in findings:
        counts[finding.kind, finding.severity] += 1
        if counts[finding.kind, finding.severity] <= _SHOWN_PER_KIND[finding.severity]:
            line = f"{finding.severity:5} {finding.task or '(set)'} {finding.kind}: {finding.detail}"
            result(line.replace("\n", "\\n"))
    show_table("Findings", ["Kind", "Severity", "Count"], [[*key, count] for key, count in counts.items()])
    if any(count > _SHOWN_PER_KIND[severity] for (_, severity), count in counts.items()):
        result("Only the first of a kind are listed above; --json lists them all.")
