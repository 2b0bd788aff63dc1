"""Making a saved rule run again."""

from arcgen.rules.rule import Rule
from arcgen.runfolder import RuleSource


def load_rule(source: RuleSource) -> Rule:
    """Raises RuleError if the source is damaged. Each kind's machinery is imported only when it is needed."""
    if source.kind == "program":
        from arcgen.rules.program import ProgramRule

        return ProgramRule(source.text)
    from arcgen.authors.builtin.recipe import Recipe, RecipeRule

    return RecipeRule(Recipe.from_text(source.text))
