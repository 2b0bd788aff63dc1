"""An edit turns a program into a rival. These are the ones that suit any code."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from arcgen.rules.program.syntax import Place, brief, needed_statements, own_parts, place_of, statements

_COMPARISONS: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}
_OPERATORS: dict[type[ast.operator], type[ast.operator]] = {ast.Add: ast.Sub, ast.Sub: ast.Add}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any", "flip_h": "flip_v", "flip_v": "flip_h"}
_SIMPLE_STATEMENTS = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)


class Kind(IntEnum):
    """In the order in which edits are kept when there are too many."""

    # It changes what only a test reaches or reads.
    UNTAUGHT = 0
    # It changes nothing until something wraps, is cut off, ties or touches.
    SITUATION = 1
    # It takes away a bound, so a crash shows that the bound was needed.
    BOUND = 2
    BRANCH = 3
    CHOICE = 4
    ENTRY = 5
    CONSTANT = 6
    ARITHMETIC = 7


@dataclass(frozen=True)
class Edit:
    kind: Kind
    # For the program's author.
    description: str
    # Expressions that take the place of parts of the source.
    replacements: tuple[tuple[Place, str], ...] = ()
    # Code that runs once the program has loaded, and the function that is then given the grid.
    epilogue: str = ""
    function: str = "transform"


def replacing(kind: Kind, node: ast.stmt | ast.expr, new: str | ast.AST, meaning: str = "") -> Edit:
    """`meaning` says in words what the new expression does, where its text would not."""
    text = new if isinstance(new, str) else ast.unparse(new)
    old = brief(ast.unparse(node), 60)
    change = f"{meaning} in `{old}`" if meaning else f"`{brief(text, 60)}` in place of `{old}`"
    return Edit(kind, f"line {node.lineno}: {change}", ((place_of(node), text),))


def reached_statements(tree: ast.Module, lines: set[int]) -> list[ast.stmt]:
    """The statements on these lines, and those at the top level that set what they read."""
    reached = [statement for statement in statements(tree) if statement.lineno in lines]
    read = {part.id for step in reached for part in own_parts(step) if isinstance(part, ast.Name)}
    for statement in needed_statements(tree, read | {"transform"}):
        reached.append(statement)
        if not isinstance(statement, ast.FunctionDef):
            reached.extend(statements(statement))
    return list(dict.fromkeys(reached))


def general_edits(statement: ast.stmt, untaught: set[int], data: set[ast.AST]) -> Iterator[Edit]:
    """`untaught` are the lines that only tests reach; `data` is within tables, which have own edits."""
    if statement.lineno in untaught and isinstance(statement, _SIMPLE_STATEMENTS):
        yield replacing(Kind.UNTAUGHT, statement, "None", "nothing is done")
    parts = [part for part in own_parts(statement) if part not in data]
    for part in parts:
        for condition, forced in _forced_conditions(part):
            yield replacing(Kind.BRANCH, condition, forced)
        if isinstance(part, ast.expr):
            for kind, new in _changes(part):
                yield replacing(kind, part, new)


def _changes(node: ast.expr) -> Iterator[tuple[Kind, ast.expr]]:
    match node:
        case ast.Compare(left, operators, others):
            for index, operator in enumerate(operators):
                if other := _COMPARISONS.get(type(operator)):
                    changed = [*operators[:index], other(), *operators[index + 1 :]]
                    yield Kind.CHOICE, ast.Compare(left, changed, others)
        case ast.Call(ast.Name(name), arguments, options) if name in _OPPOSITES:
            yield Kind.CHOICE, ast.Call(ast.Name(_OPPOSITES[name]), arguments, options)
        case ast.Constant(bool(value)):
            yield Kind.CHOICE, ast.Constant(not value)
        case ast.Constant(int(value)):
            for nearby in (value + 1, value - 1) if value > 1 else (1 - value,):
                yield Kind.CONSTANT, ast.Constant(nearby)
        case ast.Constant(float(value)):
            for share in (0.8, 1.25):
                yield Kind.CONSTANT, ast.Constant(value * share)
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            yield Kind.ARITHMETIC, ast.BinOp(left, _OPERATORS[type(operator)](), right)
        case ast.UnaryOp(ast.USub(), operand) if not isinstance(operand, ast.Constant):
            yield Kind.CHOICE, operand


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
