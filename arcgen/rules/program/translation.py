"""Turning source into the text that the sandbox runs."""

import ast
import builtins
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from arcgen.rules.program.counting import count_steps
from arcgen.rules.program.rewrites import rewrite
from arcgen.rules.program.syntax import (
    Place,
    bound_names,
    defined_names,
    hidden,
    line_starts,
    mentioned_names,
    parse,
    place_of,
    statements,
    transform_alone,
)
from arcgen.rules.rule import RuleError

# The toolkit's other functions serve only itself and the rivals.
_UNLISTED = frozenset({"connected"})


@dataclass(frozen=True)
class Translation:
    text: str
    # For each statement of the text in reading order, the line of the source that it came from.
    origins: tuple[int, ...]

    def source_line(self, line: int) -> int | None:
        """Where the statement at this line of the text begins in the source."""
        if not self.origins or line > self.text.count("\n") + 1:
            return None
        return self.origins[max(bisect_right(self._starts, line) - 1, 0)]

    @cached_property
    def _starts(self) -> list[int]:
        return [statement.lineno for statement in statements(parse(self.text))]


def translate(tree: ast.Module, own_names: frozenset[str] | None = None) -> Translation:
    """Rewrite the program and make it count its steps. The tree is changed."""
    rewrite(tree, frozenset(bound_names(tree)) if own_names is None else own_names)
    count_steps(tree)
    text = "\n".join(map(_unparsed, tree.body))
    return Translation(text, tuple(getattr(step, "lineno", 0) for step in statements(tree)))


def _unparsed(statement: ast.stmt) -> str:
    try:
        return ast.unparse(statement)
    except (ValueError, RecursionError):
        raise RuleError(f"line {statement.lineno}: a literal or an expression is too large") from None


class Editable:
    """The translation of all that `transform` needs, in which a change is made without translating again."""

    def __init__(self, code: str) -> None:
        tree = transform_alone(code)
        self._own_names = frozenset(bound_names(tree))
        places = {node: place_of(node) for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.expr)}
        self._text = translate(tree, self._own_names).text.encode()
        starts = line_starts(self._text)
        self._spans: dict[Place, tuple[int, int]] = {}
        for old, new in _side_by_side(tree, parse(self._text.decode())):
            if old in places and isinstance(new, ast.stmt | ast.expr):
                _, line, column, end_line, end_column = place_of(new)
                self._spans[places[old]] = starts[line] + column, starts[end_line] + end_column

    def text(self, replacements: Iterable[tuple[Place, str]] = ()) -> str:
        """With these expressions at these places of the source, which must not overlap."""
        text = self._text
        spans = sorted((self._spans[place], new) for place, new in replacements if place in self._spans)
        for (start, end), new in reversed(spans):
            translated = translate(parse(f"({new})"), self._own_names).text
            text = text[:start] + f"({translated})".encode() + text[end:]
        return text.decode()


def _side_by_side(one: ast.AST, other: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    if type(one) is type(other) and not isinstance(one, ast.JoinedStr):
        yield one, other
        for children in zip(_children(one), _children(other), strict=False):
            yield from _side_by_side(*children)


def _children(node: ast.AST) -> list[ast.AST]:
    return [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr_context)]


@cache
def prelude(*, for_rivals: bool) -> str:
    """The harness and the toolkit. They use hidden names, so a program may reuse any name for its own."""
    harness, toolkit = _own_module("harness.py"), _own_module("toolkit.py")
    modules = [harness, toolkit, *([_own_module("alternatives.py")] if for_rivals else [])]
    functions = [node.name for node in toolkit.body if isinstance(node, ast.FunctionDef)]
    borrowed = set().union(*map(mentioned_names, modules)) & set(dir(builtins)) - {"_"}
    for module in modules:
        _hide_globals(module, borrowed)
        module.body = [statement for statement in module.body if not _imports_toolkit(statement)]
    count_steps(toolkit)
    return "\n".join(
        [
            *(f"{hidden(name)} = {name}" for name in sorted(borrowed)),
            *map(ast.unparse, modules),
            *(f"{name} = {hidden(name)}" for name in functions if name not in _UNLISTED),
            f"print = {hidden('ignore')}",
        ]
    )


def _imports_toolkit(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "arcgen.rules.program.toolkit"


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
                case ast.FunctionDef(name) if node is statement:
                    node.name = hidden(name)
                case ast.alias(name):
                    node.asname = hidden(name)
                case ast.Global(declared):
                    node.names = list(map(hidden, declared))
