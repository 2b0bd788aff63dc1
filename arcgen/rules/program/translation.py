"""Turning source into the text that the sandbox runs."""

import ast
import builtins
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from arcgen.rules.program.counting import count_steps
from arcgen.rules.program.rewrites import rewrite
from arcgen.rules.program.syntax import bound_names, defined_names, hidden, mentioned_names, parse, statements
from arcgen.rules.rule import RuleError


@dataclass(frozen=True)
class _Part:
    """What became of one top-level statement."""

    text: str
    # For each statement of the text in reading order, the line of the source that it came from.
    origins: tuple[int, ...]


@dataclass(frozen=True)
class Translation:
    parts: tuple[_Part, ...]
    own_names: frozenset[str]

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.parts)

    def source_line(self, line: int) -> int | None:
        """Where the statement at this line of the text begins in the source."""
        for part in self.parts:
            length = part.text.count("\n") + 1
            if line <= length:
                starts = [statement.lineno for statement in statements(parse(part.text))]
                return part.origins[max(bisect_right(starts, line) - 1, 0)]
            line -= length
        return None

    def replacing(self, index: int, statement: ast.stmt) -> "Translation":
        """With another top-level statement at this position. The rest is not translated again."""
        part = _translate_part(statement, self.own_names)
        return Translation((*self.parts[:index], part, *self.parts[index + 1 :]), self.own_names)


def translate(tree: ast.Module) -> Translation:
    """Rewrite the program and make it count its steps. The tree is changed."""
    own_names = frozenset(bound_names(tree))
    return Translation(tuple(_translate_part(statement, own_names) for statement in tree.body), own_names)


def _translate_part(statement: ast.stmt, own_names: frozenset[str]) -> _Part:
    tree = ast.Module([statement], [])
    rewrite(tree, own_names)
    count_steps(tree)
    try:
        text = ast.unparse(tree)
    except (ValueError, RecursionError):
        raise RuleError(f"line {statement.lineno}: a literal or an expression is too large") from None
    return _Part(text, tuple(getattr(step, "lineno", 0) for step in statements(tree)))


@cache
def prelude() -> str:
    """The harness and the toolkit. They use hidden names, so a program may reuse any name for its own."""
    harness, toolkit = _own_module("harness.py"), _own_module("toolkit.py")
    functions = [node.name for node in toolkit.body if isinstance(node, ast.FunctionDef)]
    borrowed = (mentioned_names(harness) | mentioned_names(toolkit)) & set(dir(builtins)) - {"_"}
    _hide_globals(harness, borrowed)
    _hide_globals(toolkit, borrowed)
    count_steps(toolkit)
    return "\n".join(
        [
            *(f"{hidden(name)} = {name}" for name in sorted(borrowed)),
            ast.unparse(harness),
            ast.unparse(toolkit),
            *(f"{name} = {hidden(name)}" for name in functions if not name.startswith("_")),
            f"print = {hidden('ignore')}",
        ]
    )


def _own_module(name: str) -> ast.Module:
    return parse((files("arcgen.rules.program") / name).read_text(encoding="utf-8"))


def _hide_globals(module: ast.Module, borrowed: set[str]) -> None:
    names = borrowed.union(*map(defined_names, module.body))
    for statement in module.body:
        parameters = bound_names(statement.args) if isinstance(statement, ast.FunctionDef) else set()
        for node in ast.walk(statement):
            match node:
                case ast.Name(name) if name in names - parameters:
                    node.id = hidden(name)
                case ast.FunctionDef(name):
                    node.name = hidden(name)
                case ast.alias(name):
                    node.asname = hidden(name)
                case ast.Global(declared):
                    node.names = list(map(hidden, declared))
