"""The one-edit changes that turn a program into its rivals."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate

from arcgen.rules.program.syntax import brief, needed_statements, statements

_COMPARISONS: dict[type[ast.cmpop], tuple[type[ast.cmpop], ...]] = {
    ast.Lt: (ast.LtE,),
    ast.LtE: (ast.Lt,),
    ast.Gt: (ast.GtE,),
    ast.GtE: (ast.Gt,),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_OPERATORS: dict[type[ast.operator], type[ast.operator]] = {ast.Add: ast.Sub, ast.Sub: ast.Add}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any", "flip_h": "flip_v", "flip_v": "flip_h"}
_SIMPLE_STATEMENTS = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)


class Kind(IntEnum):
    """In the order in which edits are kept when there are too many."""

    UNTAUGHT = 0
    BRANCH = 1
    CHOICE = 2
    CONSTANT = 3
    ARITHMETIC = 4


@dataclass(frozen=True, order=True)
class Edit:
    kind: Kind
    # Offsets into the UTF-8 source.
    start: int
    end: int
    replacement: str
    line: int
    # Which of the program's top-level statements holds it.
    part: int

    def apply(self, code: str) -> str:
        source = code.encode()
        text = self.replacement if self.kind is Kind.UNTAUGHT else f"({self.replacement})"
        return source[: self.start].decode() + text + source[self.end :].decode()

    def describe(self, code: str) -> str:
        original = code.encode()[self.start : self.end].decode()
        return f"line {self.line}: `{brief(self.replacement, 60)}` in place of `{brief(original, 60)}`"


def edits_at(code: str, tree: ast.Module, taught: set[int], tested: set[int]) -> list[Edit]:
    """Every edit on the lines that training or test inputs reach, and in the constants that these read."""
    line_starts = [0, 0, *accumulate(map(len, code.encode().splitlines(keepends=True)))]
    part_of = {step: index for index, top in enumerate(tree.body) for step in (top, *statements(top))}
    edits = {
        Edit(
            kind,
            line_starts[node.lineno] + node.col_offset,
            line_starts[node.end_lineno or 0] + (node.end_col_offset or 0),
            ast.unparse(replacement),
            node.lineno,
            part_of[statement],
        )
        for statement in _reached(tree, taught | tested)
        for kind, node, replacement in _statement_changes(statement, tested - taught)
    }
    return sorted(edits)


def _statement_changes(
    statement: ast.stmt, untaught: set[int]
) -> Iterator[tuple[Kind, ast.stmt | ast.expr, ast.AST]]:
    if statement.lineno in untaught and isinstance(statement, _SIMPLE_STATEMENTS):
        yield Kind.UNTAUGHT, statement, ast.Pass()
    for part in _own_parts(statement):
        yield from _changes(part)


def _reached(tree: ast.Module, lines: set[int]) -> list[ast.stmt]:
    reached = [statement for statement in statements(tree) if statement.lineno in lines]
    read = {part.id for step in reached for part in _own_parts(step) if isinstance(part, ast.Name)}
    for statement in needed_statements(tree, read | {"transform"}):
        reached.append(statement)
        if not isinstance(statement, ast.FunctionDef):
            reached.extend(statements(statement))
    return reached


def _own_parts(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all within it, but for nested statements, and for patterns and f-strings."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt | ast.pattern | ast.JoinedStr):
            yield from _own_parts(child)


def _changes(node: ast.AST) -> Iterator[tuple[Kind, ast.expr, ast.expr]]:
    """(kind, the expression to replace, its replacement)"""
    for condition, forced in _forced_conditions(node):
        yield Kind.BRANCH, condition, forced
    match node:
        case ast.Compare(left, operators, others):
            for index, operator in enumerate(operators):
                for other in _COMPARISONS.get(type(operator), ()):
                    changed = [*operators[:index], other(), *operators[index + 1 :]]
                    yield Kind.CHOICE, node, ast.Compare(left, changed, others)
        case ast.Call(ast.Name(name) as function) if name in _OPPOSITES:
            yield Kind.CHOICE, function, ast.Name(_OPPOSITES[name])
        case ast.Call(ast.Name("objects") as function, [grid], []):
            for option in ("diagonal", "multicolor"):
                yield Kind.CHOICE, node, ast.Call(function, [grid], [ast.keyword(option, ast.Constant(True))])
        case ast.Constant(bool(value)):
            yield Kind.CHOICE, node, ast.Constant(not value)
        case ast.Constant(int(value)):
            for nearby in (value + 1, value - 1) if value > 1 else (1 - value,):
                yield Kind.CONSTANT, node, ast.Constant(nearby)
        case ast.Constant(float(value)):
            for share in (0.8, 1.25):
                yield Kind.CONSTANT, node, ast.Constant(value * share)
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            yield Kind.ARITHMETIC, node, ast.BinOp(left, _OPERATORS[type(operator)](), right)
        case ast.UnaryOp(ast.USub(), operand) if not isinstance(operand, ast.Constant):
            yield Kind.CHOICE, node, operand


def _forced_conditions(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    match node:
        case ast.If(test) | ast.IfExp(test):
            yield test, ast.Constant(True)
            yield test, ast.Constant(False)
        case ast.While(test):
            yield test, ast.Constant(False)
        case ast.comprehension(ifs=filters):
            for test in filters:
                yield test, ast.Constant(True)
        case ast.BoolOp(operator, values):
            for index in range(len(values)):
                yield node, ast.BoolOp(operator, [*values[:index], *values[index + 1 :]])
