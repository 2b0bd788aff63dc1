"""Passes that make a program count its steps and note the lines that it reaches."""

import ast

from arcgen.rules.program.syntax import expression, harness_call, hidden


def count_steps(tree: ast.Module) -> None:
    """Charge a step for each call, each round of a loop and each item of a comprehension."""
    for node in list(ast.walk(tree)):
        match node:
            case ast.For() | ast.While() | ast.FunctionDef() | ast.AsyncFunctionDef():
                node.body.insert(0, ast.copy_location(ast.Expr(harness_call("step")), node))
            case ast.Lambda():
                node.body = ast.BoolOp(ast.Or(), [harness_call("step"), node.body])
            case ast.comprehension(iter=ast.List([ast.Name()])):
                pass  # It only unpacks one value.
            case ast.comprehension():
                node.iter = harness_call("counted", node.iter)


def note_lines(tree: ast.Module) -> None:
    """Before each statement of a function, add its line to the harness's `lines_reached`."""
    add = expression(f"{hidden('lines_reached')}.add")
    for node in list(ast.walk(tree)):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if isinstance(block, list) and not isinstance(node, ast.Module | ast.ClassDef):
                notes = [ast.Expr(ast.Call(add, [ast.Constant(step.lineno)], [])) for step in block]
                block[:] = [part for pair in zip(notes, block, strict=True) for part in pair]
