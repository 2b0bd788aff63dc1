"""Setting up an author that calls a model."""

from collections.abc import Sequence

from arcgen.authors.author import Author
from arcgen.authors.grids import GridsAuthor
from arcgen.authors.model.author import Commission
from arcgen.authors.model.wording import WordingFilter
from arcgen.authors.program import ProgramAuthor
from arcgen.core.journal import Journal
from arcgen.core.slots import Slot
from arcgen.core.terminal import notice
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.embeddings import Embedder
from arcgen.endpoint.options import EndpointOptions
from arcgen.sets.reference import Reference


def open_model_author(
    name: str,
    options: EndpointOptions,
    journal: Journal,
    reference: Reference,
    slots: Sequence[Slot],
    secret: str,
    dedup_threshold: float | None,
    eval_threshold: float | None,
) -> Author:
    endpoint = Endpoint(options, journal)
    endpoint.check()
    wording = WordingFilter(Embedder(endpoint), reference, dedup_threshold, eval_threshold)
    notice(
        f"Wording filter: {wording.model}, with thresholds of {wording.dedup_threshold:.2f} to another rule "
        f"and {wording.eval_threshold:.2f} to a public one."
    )
    if missing := len(reference.tasks.keys() - reference.descriptions.keys()):
        notice(
            f"{missing} tasks of the reference have no description, so new rules meet them by behaviour and "
            "grids, but not by wording. describe_eval_tasks.py with the same --reference writes them."
        )
    kind = ProgramAuthor if name == "program" else GridsAuthor
    return kind(endpoint, wording, Commission(slots, reference, secret))
