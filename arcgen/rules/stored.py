"""Making a saved rule run again."""

from arcgen.core.source import RuleSource
from arcgen.rules.rule import Rule


def load_rule(source: RuleSource) -> Rule:
    """Raises RuleError if the source is damaged. Each kind's machinery is imported only when it is needed."""
    if source.kind == "program":
        from arcgen.rules.program.rule import ProgramRule

        return ProgramRule(source.text)
    from arcgen.rules.builtin.recipe import Recipe, RecipeRule

    return RecipeRule(Recipe.from_text(source.text))
