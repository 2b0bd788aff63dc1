import json

from arcgen import __version__
from arcgen.core.fingerprint import canary
from arcgen.plan import category_plan
from arcgen.run.lifecycle import generate, resume
from arcgen.run.settings import Settings
from arcgen.sets.scored import record_scoring
from tests.run.runs import generate_small, tasks_of


def card_of(outcome):
    return (outcome.folder.path / "CARD.md").read_text(encoding="utf-8")


def test_the_card_seals_the_set_and_gives_nothing_away(script, reference):
    outcome = generate(category_plan(reference, 20, 42), Settings(secret="hunter2"))
    card, folder = card_of(outcome), outcome.folder
    for fact in (outcome.fingerprint, canary(outcome.fingerprint), __version__, "had not been scored"):
        assert fact in card
    assert (
        r"\<b\>a\|model" in card
        and r"rated by a \*rater\*" in card
        and "also steered" in card
        and "| mean level | 3.00 | 3.00 |" in card
    )
    for private in ("hunter2", "Private sentence", str(folder.path), *tasks_of(folder.path)):
        assert private not in card

    ids = {*tasks_of(folder.path), *reference.tasks}
    ratings = {"judge": {key: {"level": 2, "solve_chance": 60} for key in ids}}
    labels = {"categories": {}, "ratings": ratings, "reference_ratings": ratings}
    (folder.path / "tasks.categories.json").write_text(
        json.dumps(labels | {"reference_fingerprint": reference.fingerprint})
    )
    card = card_of(resume(folder.path))
    assert "rated by judge" in card and "also steered" not in card


def test_the_card_tells_replacements_before_a_score_from_those_after(script):
    folder = generate_small(3).folder.path
    first, second, _ = tasks_of(folder)
    scored = resume(folder, replace=first)
    assert "request | 1 |" in card_of(scored) and "been scored | 0 |" in card_of(scored)
    record_scoring(folder, "a solver", scored.fingerprint, tasks_of(folder))
    card = card_of(resume(folder, replace=second))
    assert "request | 2 |" in card and "been scored | 1 |" in card
    assert f"was scored, under the fingerprint `{scored.fingerprint}`" in card
