"""Turning source into the text that the sandbox runs."""

import ast
import builtins
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from arcgen.rules.counting import count_steps
from arcgen.rules.rewrites import rewrite
from arcgen.rules.rule import RuleError
from arcgen.rules.syntax import bound_names, defined_names, hidden, mentioned_names, parse, statements


@dataclass(frozen=True)
class Translation:
    text: str
    # For each statement of the text in reading order, the line of the source that it came from.
    origins: tuple[int, ...]

    def source_line(self, line: int) -> int:
        pairs = zip(statements(parse(self.text)), self.origins, strict=True)
        return next((origin for statement, origin in reversed(list(pairs)) if statement.lineno <= line), 0)


def translate(tree: ast.Module) -> Translation:
    """Rewrite the program and make it count its steps. The tree is changed."""
    rewrite(tree)
    count_steps(tree)
    try:
        text = ast.unparse(tree)
    except (ValueError, RecursionError):
        raise RuleError("the program holds a literal or an expression that is too large") from None
    return Translation(text, tuple(getattr(statement, "lineno", 0) for statement in statements(tree)))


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
    return parse((files("arcgen.rules") / name).read_text(encoding="utf-8"))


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
