"""Whether a program's `transform` is a pure function of its grid."""

import ast
from contextlib import suppress

from arcgen.core.tasks import MalformedError, Pair, Task, parse_grid, shape
from arcgen.rules.program.execution import Calls
from arcgen.rules.program.syntax import defined_names, hidden, mentioned_names, needed_statements
from arcgen.rules.rule import RuleError

_DRAWS_RANDOM = "transform draws random numbers; its output must follow from the grid alone"
_ADVICE = "transform must depend on nothing but its grid"
_KEEPS_STATE = f"transform keeps state between calls; {_ADVICE}"


def check_purity(calls: Calls, tree: ast.Module, task: Task) -> None:
    """Raise RuleError if state outlives a call or chance enters. All calls go to one copy of the program."""
    used = needed_statements(tree, {"transform"})
    if any(_makes_generator(node) for statement in used for node in ast.walk(statement)):
        raise RuleError(_DRAWS_RANDOM)
    variables = sorted(_module_variables(tree) & set().union(*map(mentioned_names, used)))
    pairs = task.answered_pairs
    at_start = _values(calls, variables)
    chance = _random_state(calls)
    for pair in pairs:
        reproduced = _reproduces(calls, pair)
        if _random_state(calls) != chance:
            raise RuleError(_DRAWS_RANDOM)
        _check_unchanged(at_start, _values(calls, variables), "transform keeps state between calls in")
        if not reproduced:
            raise RuleError(_KEEPS_STATE)
    if not _can_hold_state(tree):
        return
    if not all(_reproduces(calls, pair) for pair in reversed(pairs)):
        raise RuleError(_KEEPS_STATE)
    for seed, pair in enumerate(pairs):
        with suppress(RuleError):
            calls.make_input(seed, shape(pair.input), shape(pair.output))
        _check_unchanged(at_start, _values(calls, variables), "make_input leaves state for transform in")
        if not _reproduces(calls, pair):
            raise RuleError(f"make_input leaves state for transform; {_ADVICE}")


def _reproduces(calls: Calls, pair: Pair) -> bool:
    try:
        return parse_grid(calls.transform(pair.input)) == pair.output
    except MalformedError:
        return False


def _random_state(calls: Calls) -> object:
    return calls.evaluate("transform", f"{hidden('random_state')}()")


def _values(calls: Calls, variables: list[str]) -> dict[str, str]:
    entries = ", ".join(f"{name!r}: {hidden('describe')}(lambda: {name})" for name in variables)
    values: dict[str, str] = calls.evaluate("transform", f"{{{entries}}}")
    return values


def _check_unchanged(before: dict[str, str], after: dict[str, str], fault: str) -> None:
    for name, value in before.items():
        if after[name] != value:
            raise RuleError(f"{fault} `{name}`; {_ADVICE}")


def _module_variables(tree: ast.Module) -> set[str]:
    declared = [node.names for node in ast.walk(tree) if isinstance(node, ast.Global)]
    return set().union(*map(defined_names, tree.body), *declared)


def _makes_generator(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("Random") | ast.Attribute(attr="Random")) | ast.alias("Random", str()):
            return True
    return False


def _can_hold_state(tree: ast.Module) -> bool:
    """Plain functions and literal constants have nowhere to keep anything, which saves slow draws."""
    for statement in tree.body:
        match statement:
            case ast.FunctionDef(decorator_list=[], args=arguments):
                defaults = filter(None, [*arguments.defaults, *arguments.kw_defaults])
                if not all(isinstance(default, ast.Constant) for default in defaults):
                    return True
            case ast.Assign(value=ast.Constant()):
                pass
            case _:
                return True
    return any(isinstance(node, ast.Global) for node in ast.walk(tree))
