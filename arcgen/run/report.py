"""`sanity_check.json`: the private account of a run."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from arcgen.core.fingerprint import fingerprint
from arcgen.run.ledger import Kept
from arcgen.run.state import Run
from arcgen.sets.reference import Reference
from arcgen.sets.runfolder import FORMAT_VERSION
from arcgen.stats.difficulty import Evidence
from arcgen.stats.sanity import Comparison

# What a task's provenance holds beside its slot and its author's details.
PROVENANCE_KEYS = ("slot_index", "attempts", "verified", "moved_from", "version")

_PUBLIC_REASONS = ("public_wording", "public_rule", "public_copy")


def build_report(
    run: Run,
    reference: Reference,
    comparison: Comparison,
    from_author: dict[str, Any],
    evidence: Evidence | None,
) -> dict[str, Any]:
    kept = sorted(run.ledger.kept.values(), key=lambda entry: entry.task_id)
    settings = run.settings
    return {
        "format_version": FORMAT_VERSION,
        "version": run.saved.version,
        "fingerprint": fingerprint(entry.task for entry in kept) if run.finished else None,
        **comparison.to_json(),
        "finished": run.finished,
        "num_planned": len(run.plan.slots),
        "num_tasks": len(kept),
        "unfilled_slots": run.open_slots,
        "author": settings.author,
        "verified": all(entry.source for entry in kept),
        "models": _models(run, from_author),
        "rater": evidence.rater if evidence else None,
        "thresholds": from_author.get("thresholds", {"dedup": None, "eval": None}),
        "seed": settings.seed,
        "secret": settings.secret,
        "excluded": list(map(vars, run.saved.excluded)),
        "replacements": run.ledger.replacements,
        "label_sources": reference.label_sources(),
        "planned_category_counts": _counts([entry.slot.category for entry in kept]),
        "planned_mechanic_counts": _counts([entry.slot.mechanic for entry in kept]),
        "dedup_summary": _dedup_summary(run, kept) | {"method": from_author["dedup_method"]},
        "eval_similarity_summary": _public_summary(run, kept),
        "anchor_summary": _anchor_summary(run, kept),
        "usage": from_author.get("usage", {}),
        "transformation_descriptions": {entry.task_id: entry.sentence for entry in kept},
        "slot_provenance": {
            entry.task_id: _provenance(run, entry) | _ratings(evidence, entry) for entry in kept
        },
    }


def _models(run: Run, from_author: dict[str, Any]) -> dict[str, Any]:
    models: dict[str, Any] = from_author.get("models", {"chat": None, "authors": [], "embedding": None})
    return models | {"authors": list(dict.fromkeys([*run.ledger.recalled_models, *models["authors"]]))}


def _counts(values: Sequence[str | None]) -> dict[str, int]:
    return dict(Counter(filter(None, values)).most_common())


def _dedup_summary(run: Run, kept: list[Kept]) -> dict[str, Any]:
    reasons: defaultdict[int, list[str]] = defaultdict(list)
    for entry in run.ledger.rejections:
        reasons[entry["attempt"]].append(entry["reason"])
    accepted = Counter(entry.attempt for entry in run.ledger.ever_kept.values())
    history = [
        {"round": n, "accepted": accepted[n], "rejected": len(reasons[n]), "reasons": _counts(reasons[n])}
        for n in sorted({*reasons, *accepted})
    ]
    return {
        "max_rounds": run.max_rounds,
        "rejected": len(run.ledger.rejections),
        "reasons": _counts([entry["reason"] for entry in run.ledger.rejections]),
        "rivals_tried": sum(entry.details.get("checks", {}).get("rivals_tried", 0) for entry in kept),
        "replaced": sorted(run.ledger.replaced),
        "replaced_for_difficulty": sorted(run.ledger.replaced_for_difficulty),
        "family_counts": _counts([entry.details.get("family") for entry in kept]),
        "round_history": history,
    }


def _public_summary(run: Run, kept: list[Kept]) -> dict[str, Any]:
    cosines = [entry.details["public_cosine"] for entry in kept if "public_cosine" in entry.details]
    rejected = [
        {"slot_index": entry["slot_index"], "reason": entry["reason"], "public_task": entry.get("other")}
        for entry in run.ledger.rejections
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
        "version": kept.version,
        **kept.details,
    }


def _ratings(evidence: Evidence | None, kept: Kept) -> dict[str, Any]:
    if evidence is None:
        return {}
    sides = {"rating": evidence.tasks, "anchor_rating": evidence.anchors}
    if evidence.method == "forecast":
        sides = {"forecast": evidence.tasks}
    return {name: side[kept.task_id]._asdict() for name, side in sides.items() if kept.task_id in side}
