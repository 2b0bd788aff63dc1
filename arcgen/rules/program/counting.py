"""Passes that make a program count its steps and note the lines that it reaches."""

import ast

from arcgen.rules.program.syntax import expression, harness_call, hidden, statements

_STEPS_LEFT = hidden("steps_left")


def count_steps(tree: ast.Module) -> None:
    """Charge a step for each call, each round of a loop and each item of a comprehension."""
    in_functions: set[ast.AST] = set()
    for node in list(ast.walk(tree)):
        match node:
            case ast.For() | ast.While() if node in in_functions:
                node.body[:0] = _inline_step(node)
            case ast.For() | ast.While():
                node.body.insert(0, ast.copy_location(ast.Expr(harness_call("step")), node))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                node.body[:0] = [ast.copy_location(ast.Global([_STEPS_LEFT]), node), *_inline_step(node)]
                in_functions.update(_own_statements(node))
            case ast.Lambda():
                node.body = ast.BoolOp(ast.Or(), [harness_call("step"), node.body])
            case ast.comprehension(iter=ast.List([ast.Name()])):
                pass  # It only unpacks one value.
            case ast.comprehension():
                node.iter = harness_call("counted", node.iter)


def _inline_step(place: ast.stmt) -> list[ast.stmt]:
    """Counting in place takes half the time of a call, which is then made only to raise the error."""
    steps_left = ast.Name(_STEPS_LEFT)
    fail = ast.copy_location(ast.Expr(harness_call("step")), place)
    count = ast.AugAssign(steps_left, ast.Sub(), ast.Constant(1))
    check = ast.If(ast.Compare(steps_left, [ast.Lt()], [ast.Constant(0)]), [fail], [])
    return [ast.copy_location(count, place), ast.copy_location(check, place)]


def _own_statements(function: ast.stmt) -> set[ast.stmt]:
    """All within it but those of a class, where an assignment would not reach the global variable."""
    within = set(statements(function))
    return within.difference(*(statements(node) for node in within if isinstance(node, ast.ClassDef)))


def note_lines(tree: ast.Module) -> None:
    """Before each statement of a function, add its line to the harness's `lines_reached`."""
    add = expression(f"{hidden('lines_reached')}.add")
    for node in list(ast.walk(tree)):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if isinstance(block, list) and not isinstance(node, ast.Module | ast.ClassDef):
                notes = [ast.Expr(ast.Call(add, [ast.Constant(step.lineno)], [])) for step in block]
                block[:] = [part for pair in zip(notes, block, strict=True) for part in pair]
