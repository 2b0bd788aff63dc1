"""Reading a program's source, and small tools for the passes that change it."""

import ast
import re
import threading
import warnings
from collections.abc import Iterator
from itertools import accumulate

from arcgen.rules.rule import RuleError

# The longest of 32 model-written programs has 2,600 characters.
MAX_CHARACTERS = 20_000
MAX_NESTING = 60

_PREFIX = "_arc_"
# These reach variables by a name made at run time, which would get round the prefix and the step count.
_REFUSED = frozenset({"eval", "exec", "locals"})
_FILENAME = "<program>"
# The fields that hold statements, directly or in clauses, in reading order.
_BLOCKS = ("body", "cases", "handlers", "orelse", "finalbody")
# CPython 3.11 keeps the parser's depth in shared state, and fails when two threads interleave.
_PARSER = threading.Lock()

Place = tuple[type, int, int, int, int]

warnings.filterwarnings("ignore", module=_FILENAME)


def hidden(name: str) -> str:
    """The name under which the sandbox keeps something of its own."""
    return _PREFIX + name


def parse(text: str) -> ast.Module:
    with _PARSER:
        return ast.parse(text, _FILENAME)


def parse_program(code: str) -> ast.Module:
    """Parse untrusted code, refusing what is too large or names the sandbox's own variables."""
    if len(code) > MAX_CHARACTERS:
        raise RuleError(f"the program has {len(code):,} characters; the limit is {MAX_CHARACTERS:,}")
    try:
        tree = parse(code)
    except SyntaxError as error:
        raise RuleError(located(f"SyntaxError: {error.msg}", code, error.lineno)) from None
    except (RecursionError, MemoryError):
        raise RuleError("the program is nested too deeply") from None
    except ValueError:
        raise RuleError("the program holds a character that source code cannot") from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_NESTING):
        for node in level:
            _check_names(node, code)
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise RuleError("the program is nested too deeply")
    return tree


def _check_names(node: ast.AST, code: str) -> None:
    if isinstance(node, ast.Constant):
        return
    for _, field in ast.iter_fields(node):
        for name in field if isinstance(field, list) else [field]:
            if isinstance(name, str) and (name.startswith(_PREFIX) or name in _REFUSED):
                raise RuleError(located(f"the name {name} is not allowed", code, getattr(node, "lineno", 0)))


def source_lines(code: str) -> list[str]:
    """Lines as the parser counts them."""
    return re.split(r"\r\n|\r|\n", code)


def located(problem: str, code: str, line: int | None) -> str:
    """A short message that quotes the line of the program."""
    lines = source_lines(code)
    problem = brief(problem.replace(_PREFIX, ""), 200)
    if not line or line > len(lines):
        return problem
    return f"line {line}: {problem}, in `{brief(lines[line - 1].strip(), 120)}`"


def brief(text: str, limit: int) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:limit])
    return shown + "..." if len(text) > limit else shown


def expression(text: str) -> ast.expr:
    statement = parse(text).body[0]
    assert isinstance(statement, ast.Expr)
    return statement.value


def harness_call(name: str, *args: ast.expr) -> ast.Call:
    """A call of a function in harness.py."""
    return ast.Call(ast.Name(hidden(name), ast.Load()), list(args), [])


def statements(node: ast.AST) -> Iterator[ast.stmt]:
    """Every statement within the node, in reading order."""
    for block in _BLOCKS:
        for child in getattr(node, block, ()):
            if isinstance(child, ast.stmt):
                yield child
            yield from statements(child)


def own_parts(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all within it, but for nested statements, and for patterns and f-strings."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt | ast.pattern | ast.JoinedStr | ast.expr_context):
            yield from own_parts(child)


def place_of(node: ast.stmt | ast.expr) -> Place:
    """What names a node across separate parses of one source."""
    return type(node), node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0


def line_starts(text: bytes) -> list[int]:
    """The offset of each line, by its number."""
    return [0, 0, *accumulate(map(len, text.splitlines(keepends=True)))]


def bound_names(node: ast.AST) -> set[str]:
    """The names that anything within the node assigns, defines or imports."""
    names = set()
    for part in ast.walk(node):
        match part:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                names.add(name)
            case ast.alias(name, other_name):
                names.add(other_name or name.partition(".")[0])
    return names


def mentioned_names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def defined_names(statement: ast.stmt) -> set[str]:
    """The module's variables that this top-level statement sets."""
    return (
        {statement.name} if isinstance(statement, ast.FunctionDef | ast.ClassDef) else bound_names(statement)
    )


def needed_statements(tree: ast.Module, names: set[str]) -> list[ast.stmt]:
    """The top-level statements on which these names may depend, in order."""
    needed: set[ast.stmt] = set()
    wanted = set(names)
    changes = {statement: _may_change(statement) for statement in tree.body}
    while found := [s for s in tree.body if s not in needed and changes[s] & wanted]:
        needed.update(found)
        wanted.update(*map(mentioned_names, found))
    return [statement for statement in tree.body if statement in needed]


def transform_alone(code: str) -> ast.Module:
    """The program without the functions that only `make_input` needs, which are most of it."""
    tree = parse(code)
    at_loading = [statement for statement in tree.body if not isinstance(statement, ast.FunctionDef)]
    kept = {*at_loading, *needed_statements(tree, {"transform"}.union(*map(mentioned_names, at_loading)))}
    return ast.Module([statement for statement in tree.body if statement in kept], [])


def _may_change(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Assign) and all(isinstance(t, ast.Name) for t in statement.targets):
        return set().union(*map(bound_names, statement.targets))
    return bound_names(statement) | mentioned_names(statement)
