"""`sanity_check.json`: the private account of a run."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from arcgen.run.state import Kept, Run
from arcgen.sets.reference import Reference
from arcgen.sets.runfolder import FORMAT_VERSION
from arcgen.stats.sanity import Comparison

_PUBLIC_REASONS = ("public_wording", "public_rule", "public_copy")


def build_report(
    run: Run, reference: Reference, comparison: Comparison, from_author: dict[str, Any]
) -> dict[str, Any]:
    kept = sorted(run.kept.values(), key=lambda entry: entry.task_id)
    settings = run.settings
    return {
        "format_version": FORMAT_VERSION,
        **comparison.to_json(),
        "finished": not run.open_slots,
        "num_planned": len(run.plan.slots),
        "num_tasks": len(kept),
        "unfilled_slots": run.open_slots,
        "author": settings.author,
        "verified": all(entry.source for entry in kept),
        "models": from_author.get("models", {"chat": None, "authors": [], "embedding": None}),
        "thresholds": from_author.get("thresholds", {"dedup": None, "eval": None}),
        "seed": settings.seed,
        "secret": settings.secret,
        "label_sources": reference.label_sources(),
        "planned_category_counts": _counts([entry.slot.category for entry in kept]),
        "planned_mechanic_counts": _counts([entry.slot.mechanic for entry in kept]),
        "dedup_summary": _dedup_summary(run, kept) | {"method": from_author["dedup_method"]},
        "eval_similarity_summary": _public_summary(run, kept),
        "anchor_summary": _anchor_summary(run, kept),
        "usage": from_author.get("usage", {}),
        "transformation_descriptions": {entry.task_id: entry.sentence for entry in kept},
        "slot_provenance": {entry.task_id: _provenance(run, entry) for entry in kept},
    }


def _counts(values: Sequence[str | None]) -> dict[str, int]:
    return dict(Counter(filter(None, values)).most_common())


def _dedup_summary(run: Run, kept: list[Kept]) -> dict[str, Any]:
    reasons: defaultdict[int, list[str]] = defaultdict(list)
    for entry in run.rejections:
        reasons[entry["attempt"]].append(entry["reason"])
    accepted = Counter(entry.attempt for entry in [*kept, *run.replaced.values()])
    history = [
        {"round": n, "accepted": accepted[n], "rejected": len(reasons[n]), "reasons": _counts(reasons[n])}
        for n in sorted({*reasons, *accepted})
    ]
    return {
        "max_rounds": run.max_rounds,
        "rejected": len(run.rejections),
        "reasons": _counts([entry["reason"] for entry in run.rejections]),
        "rivals_tried": sum(entry.details["checks"].get("rivals_tried", 0) for entry in kept),
        "replaced": sorted(run.replaced),
        "family_counts": _counts([entry.details.get("family") for entry in kept]),
        "round_history": history,
    }


def _public_summary(run: Run, kept: list[Kept]) -> dict[str, Any]:
    cosines = [entry.details["public_cosine"] for entry in kept if "public_cosine" in entry.details]
    rejected = [
        {"slot_index": entry["slot_index"], "reason": entry["reason"], "public_task": entry["other"]}
        for entry in run.rejections
        if entry["reason"] in _PUBLIC_REASONS
    ]
    return {"max_cosine": max(cosines, default=None), "rejected": rejected}


def _anchor_summary(run: Run, kept: list[Kept]) -> dict[str, Any]:
    uses = Counter(filter(None, (entry.slot.anchor for entry in kept)))
    moved = [
        {"slot_index": entry.slot_index, "from": origin, "to": entry.slot.anchor}
        for entry in kept
        if (origin := _moved_from(run, entry))
    ]
    return {
        "distinct_anchors": len(uses),
        "most_uses": max(uses.values(), default=0),
        "borrowed_slots": sum(entry.slot.anchor_pool_borrowed for entry in kept),
        "moved_slots": len(moved),
        "moved": moved,
    }


def _moved_from(run: Run, kept: Kept) -> str | None:
    planned = run.plan.slots[kept.slot_index].anchor
    return planned if planned != kept.slot.anchor else None


def _provenance(run: Run, kept: Kept) -> dict[str, Any]:
    return {
        **kept.slot.to_json(),
        "slot_index": kept.slot_index,
        "attempts": kept.attempt,
        "verified": kept.source is not None,
        "moved_from": _moved_from(run, kept),
        **kept.details,
    }
