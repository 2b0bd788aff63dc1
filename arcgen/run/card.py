"""`CARD.md`: the account of a set that is safe to publish."""

import re
from collections import Counter
from importlib.resources import files
from typing import Any

from arcgen.core.fingerprint import canary
from arcgen.run.state import Run
from arcgen.sets.scored import replaced_after_score, scorings
from arcgen.stats.sanity import Comparison

# The card is given only these parts of the report, so that no template can show a secret or a rule.
_PUBLISHED = (
    "fingerprint",
    "finished",
    "num_planned",
    "num_tasks",
    "author",
    "models",
    "seed",
    "planned_category_counts",
    "planned_mechanic_counts",
)
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


def dataset_card(run: Run, report: dict[str, Any], comparison: Comparison, *, steered: bool) -> str:
    """`steered` says that the figures of difficulty are those by which the tasks were chosen."""
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters["text"] = _as_text
    template = files("arcgen.run").joinpath("templates/card.md").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        {name: report[name] for name in _PUBLISHED},
        canary=report["fingerprint"] and canary(report["fingerprint"]),
        reference=comparison.reference,
        comparison=comparison,
        steered=steered,
        plan_kind=run.plan.kind,
        distinct_anchors=report["anchor_summary"]["distinct_anchors"],
        moved_slots=report["anchor_summary"]["moved_slots"],
        rejections=report["dedup_summary"]["reasons"],
        rivals_tried=report["dedup_summary"]["rivals_tried"],
        family_counts=list(report["dedup_summary"]["family_counts"].values()),
        excluded=[(one.fingerprint, one.num_tasks) for one in run.saved.excluded],
        **_contents(run),
        **_changes(run, report["fingerprint"]),
    )


def _contents(run: Run) -> dict[str, Any]:
    kept = run.ledger.kept.values()
    return {
        "versions": sorted({entry.version for entry in kept}) or [run.saved.version],
        "test_count": sum(len(entry.task.test) for entry in kept),
        "level_counts": dict(sorted(Counter(entry.slot.level for entry in kept if entry.slot.level).items())),
    }


def _changes(run: Run, fingerprint: str | None) -> dict[str, Any]:
    scored = scorings(run.folder.path)
    return {
        "replaced": len(run.ledger.replaced),
        "replaced_for_difficulty": len(run.ledger.replaced_for_difficulty),
        "replaced_after_score": replaced_after_score(run.folder.path, run.ledger.tasks),
        "was_scored": bool(scored),
        "earlier_fingerprints": sorted(
            {one.fingerprint for one in scored if one.fingerprint} - {fingerprint}
        ),
    }


def _as_text(value: object) -> str:
    """On one line and with no meaning in Markdown, since models and references are named by the user."""
    line = " ".join(str(value).encode(errors="replace").decode().split())
    return _MARKUP.sub(r"\\\g<0>", line)
