"""Every family, and every different rule that its parts make."""

import inspect
import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import product
from string import Template

from arcgen.rules.builtin import families
from arcgen.rules.builtin.family import Family


@cache
def all_families() -> dict[str, type[Family]]:
    found: dict[str, type[Family]] = {}
    for entry in pkgutil.walk_packages(families.__path__, f"{families.__name__}."):
        for name, member in inspect.getmembers(import_module(entry.name), inspect.isclass):
            if not issubclass(member, Family) or inspect.isabstract(member):
                continue
            if found.setdefault(name, member) is not member:
                raise TypeError(f"two families are called {name}")
    return dict(sorted(found.items()))


@cache
def variants(family: type[Family]) -> dict[str, Family]:
    """The family's different rules by `rule_key`, with constants and colours still to be chosen."""
    by_sentence: dict[str, Family] = {}
    for variant in _combinations(family):
        if variant.coherent:
            by_sentence.setdefault(variant.sentence(), variant)
    return {rule_key(variant): variant for variant in by_sentence.values()}


def _combinations(family: type[Family]) -> Iterator[Family]:
    parts = family.options("part")
    for values in product(*parts.values()):
        yield family(**dict(zip(parts, values, strict=True)))


def rule_key(variant: Family) -> str:
    """What stays of a rule when its colours, constants and orientation are set aside."""
    return "/".join([type(variant).__name__, *(getattr(variant, name) for name in variant.options("part"))])


def named_colors(variant: Family) -> list[str]:
    """The colour fields that this variant uses."""
    named = Template(variant.sentence()).get_identifiers()
    return [name for name in variant.options("color") if name in named]
