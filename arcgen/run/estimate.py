"""What a dry run says of a new run or a larger one. None of it needs a request, or changes a run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arcgen.authors.model.cost import estimate
from arcgen.core.slots import Slot
from arcgen.plan import Plan
from arcgen.run.exclusions import ExcludedSet, read_exclusions, stored_exclusions
from arcgen.run.ledger import Ledger, read_ledger
from arcgen.run.saved import read_saved, resumable_folder
from arcgen.run.settings import Settings
from arcgen.sets.reference import Reference
from arcgen.sets.runfolder import JOURNAL


@dataclass(frozen=True)
class Preview:
    plan: Plan
    settings: Settings
    reference: Reference
    excluded: Sequence[ExcludedSet]
    # What the run has made already, if it is not a new one.
    ledger: Ledger | None = None

    @property
    def open_slots(self) -> list[Slot]:
        filled = self.ledger.kept if self.ledger else {}
        return [slot for index, slot in enumerate(self.plan.slots) if index not in filled]

    def cost(self) -> str:
        if not (slots := self.open_slots):
            return "Every slot is filled."
        author = "grids" if self.settings.author == "grids" else "program"
        guess, price = estimate(slots, author, self.reference), self.settings.endpoint.price
        cost = f", about ${price.cost(guess.input_tokens, guess.output_tokens):,.2f}" if price else ""
        lines = (
            [f"{len(slots):,} of the {len(self.plan.slots):,} slots are still to fill."]
            if self.ledger
            else []
        )
        if self.settings.author == "builtin":
            lines.append("The built-in author makes no calls.")
        lines.append(
            f"Estimate for the {author} author: {guess.calls:,} calls, {guess.input_tokens:,} input tokens "
            f"and {guess.output_tokens:,} output tokens{cost}. Reasoning tokens come on top, and a weaker "
            "model needs more retries."
        )
        return "\n".join(lines)

    def shortfall(self) -> str | None:
        """Where the built-in author expects to fall short of the plan."""
        if self.settings.author != "builtin" or not self.open_slots:
            return None
        from arcgen.authors.builtin.author import BuiltinAuthor
        from arcgen.run.history import History

        author = BuiltinAuthor(self.plan.slots, self.reference, 1)
        try:
            history = History(author)
            history.exclude(self.excluded)
            if self.ledger:
                history.remember(self.ledger, ())
            return author.forecast_notice(self.open_slots)
        finally:
            author.stop()


def preview_resume(
    path: Path,
    *,
    n: int | None = None,
    per_mechanic: int | None = None,
    exclude: Iterable[str | Path] = (),
    reference: str | Path | None = None,
    **settings: Any,
) -> Preview:
    folder = resumable_folder(path)
    saved = read_saved(folder)
    own = saved.open_reference(folder, reference)
    excluded = read_exclusions(exclude, stored_exclusions(folder, saved.excluded), folder)
    saved = saved.amended(own, n, per_mechanic, settings, [one.about for one in excluded])
    return Preview(saved.plan, saved.settings, own, excluded, read_ledger(folder.path / JOURNAL))
