"""The difficulty of private and public tasks, as far as it is known on one rater's scale."""

from dataclasses import dataclass, field

from arcgen.core.rating import Rating
from arcgen.labelling.files import anchors_of, evidence_for, ratings_by
from arcgen.sets.reference import Reference
from arcgen.sets.taskfiles import TaskSet


@dataclass(frozen=True)
class Scale:
    # How the private tasks' difficulty is known: "rated" or "forecast". A planned level is neither.
    method: str | None = None
    rater: str | None = None
    private: dict[str, Rating] = field(default_factory=dict)
    public: dict[str, Rating] = field(default_factory=dict)


def common_scale(source: TaskSet, reference: Reference) -> Scale:
    """Raters differ, so a public task that the private tasks' rater has not rated has no rating here."""
    evidence = evidence_for(source, reference)
    if not evidence or not evidence.tasks:
        return Scale(public=reference.ratings)
    anchors = anchors_of(source)
    public = {anchors[key]: rating for key, rating in evidence.anchors.items() if key in anchors}
    own = ratings_by(evidence.rater, reference) if evidence.method == "rated" else {}
    return Scale(evidence.method, evidence.rater, evidence.tasks, own | evidence.sample | public)
