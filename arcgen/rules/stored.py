"""Making a saved rule run again."""

from contextlib import suppress

from arcgen.core.source import RuleSource
from arcgen.core.tasks import Task
from arcgen.rules.rule import Rule, RuleError


class RuleRetired(RuleError):
    """A sound recipe whose family has since been changed, renamed or removed. `version` replays it."""

    def __init__(self, family: str, version: str) -> None:
        super().__init__(family, version)
        self.family = family
        self.version = version

    def __str__(self) -> str:
        return f"the recipe's family is not what it was; arc-task-gen {self.version} replays it"


def load_rule(source: RuleSource, task: Task | None = None) -> Rule:
    """Raises RuleError if the source is damaged, and RuleRetired if its family has changed.

    Given the rule's own `task`, a recipe of another revision still loads if it reproduces that task.
    Each kind's machinery is imported only when it is needed.
    """
    if source.kind == "program":
        from arcgen.rules.program.rule import ProgramRule

        return ProgramRule(source.text)
    from arcgen.rules.builtin.recipe import RecipeRule
    from arcgen.rules.builtin.recipe_file import read_recipe

    stored = read_recipe(source.text)
    if stored.current:
        return RecipeRule(stored.recipe())
    with suppress(RuleError):
        rule = RecipeRule(stored.recipe())
        if task and rule.fits(task.answered_pairs):
            return rule
    raise RuleRetired(stored.family, stored.version)
