"""Reading a stored recipe, which may be damaged, or older than its family."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arcgen.rules.builtin.catalog import all_families
from arcgen.rules.builtin.family import Family, Setting
from arcgen.rules.builtin.recipe import Recipe
from arcgen.rules.builtin.revisions import revision
from arcgen.rules.builtin.view import View
from arcgen.rules.rule import RuleError


class StoredRecipe(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    family: Annotated[str, Field(pattern=r"^\w{1,80}$")]
    # The first release recorded neither of these.
    revision: Annotated[int, Field(ge=1)] = 1
    version: Annotated[str, Field(pattern=r"^\d[\w.+]{0,30}$")] = "0.1.0"
    settings: dict[str, Setting]
    view: View
    background: Annotated[int, Field(ge=0, le=9)]

    @property
    def current(self) -> bool:
        """Whether its family is still what it was when the recipe was written."""
        family = all_families().get(self.family)
        return family is not None and revision(family) == self.revision

    def recipe(self) -> Recipe:
        """The recipe as today's family reads it. Raises RuleError if that has no such settings."""
        if self.family not in all_families():
            raise _damaged("family", "there is none of that name")
        return Recipe(self._variant(all_families()[self.family]), self.view, self.background)

    def _variant(self, family: type[Family]) -> Family:
        allowed = family.options("part", "constant") | dict.fromkeys(family.options("color"), range(10))
        for name, value in self.settings.items():
            if value not in allowed.get(name, ()):
                options = ", ".join(map(str, allowed.get(name, ())))
                raise _damaged(f"settings.{name}", f"must be one of {options}" if options else "is unknown")
        variant = family(**self.settings)
        if not variant.coherent:
            raise _damaged("settings", "they make no sense together")
        return variant


def read_recipe(text: str) -> StoredRecipe:
    """Raises RuleError, naming the place, if the text is no recipe of any version."""
    try:
        return StoredRecipe.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(".".join(map(str, first["loc"])) or "the text", first["msg"]) from error


def _damaged(place: str, problem: str) -> RuleError:
    return RuleError(f"not a recipe of the built-in author: {place}: {problem}")
