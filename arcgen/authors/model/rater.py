"""Blind ratings of tasks and of their disguised anchors, by one model, in calls that author nothing."""

from typing import NamedTuple

from arcgen.core.disguise import disguise
from arcgen.core.fingerprint import fingerprint
from arcgen.core.rating import Rating
from arcgen.core.seeds import derive_rng
from arcgen.core.slots import Slot
from arcgen.core.tasks import Task
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.replies import BadReply
from arcgen.labelling.jobs import LABEL, rater_name
from arcgen.sets.reference import Reference

RATE = "rate"


class Rated(NamedTuple):
    task: Rating
    anchor: Rating


class Rater:
    """Safe to call from any thread. A rating that is in the journal costs nothing."""

    def __init__(self, endpoint: Endpoint, reference: Reference) -> None:
        self._endpoint = endpoint
        self._reference = reference

    @property
    def model(self) -> str:
        return rater_name(self._endpoint.options)

    def rate(self, index: int, slot: Slot, task: Task, *, may_call: bool) -> Rated | None:
        """None if a reply is unusable, or is missing and may not be asked for. Raises Stopped."""
        ours = self._rating(task, may_call)
        if ours is None or slot.anchor not in self._reference.tasks:
            return None
        anchor = disguise(self._reference.tasks[slot.anchor], derive_rng(RATE, index))
        theirs = self._rating(anchor, may_call)
        return Rated(ours, theirs) if theirs else None

    def _rating(self, task: Task, may_call: bool) -> Rating | None:
        # Raters differ, so a run that is resumed with another model never mixes their ratings.
        key = f"{RATE}/{self.model}/{fingerprint([task])}"
        if not (may_call or self._endpoint.has_reply(key)):
            return None
        try:
            return LABEL.read(self._endpoint.ask(key, RATE, LABEL.messages(task))).rating
        except BadReply:
            return None
