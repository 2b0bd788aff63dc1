"""Rewrite ordinary Python that the sandbox's interpreter lacks into Python that it has."""

import ast
import random
from collections import Counter, deque

from arcgen.rules.program.syntax import expression, harness_call, hidden

_TYPES = {kind.__name__: kind for kind in (list, tuple, dict, set, frozenset, str, int)}
_OPERATORS = {"__getitem__": "owner[args[0]]", "__contains__": "args[0] in owner"}
_METHODS = _OPERATORS.keys() | {
    name for kind in (*_TYPES.values(), Counter, deque, random.Random) for name in dir(kind) if name[0] != "_"
}
_CLASS_METHODS = frozenset({"fromkeys", "from_bytes", "maketrans"})
# The interpreter returns lists from these, where CPython returns iterators.
_EAGER = frozenset({"zip", "enumerate", "reversed"})
_YIELDED = hidden("yielded")


def rewrite(tree: ast.Module, own_names: frozenset[str]) -> None:
    """`own_names` are those that the program binds, and so do not mean a built-in."""
    _Rewriter(own_names).visit(tree)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, own_names: frozenset[str]) -> None:
        self._own_names = own_names

    def _builtin(self, node: ast.expr) -> str | None:
        return node.id if isinstance(node, ast.Name) and node.id not in self._own_names else None

    def visit_Name(self, node: ast.Name) -> ast.expr:
        """Loading a program is an import, so its `if __name__ == "__main__"` block does not run."""
        return ast.Constant("program") if self._builtin(node) == "__name__" else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        """`key=row.count`, `map(str.upper, ...)`"""
        self.generic_visit(node)
        if node.attr not in _METHODS or node.attr in _CLASS_METHODS or not isinstance(node.ctx, ast.Load):
            return node
        call = _OPERATORS.get(node.attr, f"owner.{node.attr}(*args, **options)")
        unbound = expression(f"lambda owner, *args, **options: {call}")
        if self._builtin(node.value) in _TYPES:
            return unbound
        read = expression(f"lambda owner: owner.{node.attr}")
        return harness_call("attribute_or_method", node.value, read, unbound)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        method = node.func
        if (
            isinstance(method, ast.Attribute)
            and method.attr not in _OPERATORS
            and self._builtin(method.value) not in _TYPES
        ):
            # A method that is called at once works as it is: rewrite only its owner.
            node.func = method.value
            self.generic_visit(node)
            method.value, node.func = node.func, method
            return node
        self.generic_visit(node)
        name = self._builtin(node.func)
        if name not in ("next", "any", "all") or not node.args or isinstance(node.args[0], ast.Starred):
            return node
        items = node.args[0]
        if isinstance(items, ast.GeneratorExp) and not _assigns(items):
            items = _up_to_first_answer(name, items)
        node.args[0] = harness_call("iterator", items) if name == "next" else items
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        """A stored generator keeps its place between calls of `next`."""
        self.generic_visit(node)
        eager = isinstance(node.value, ast.Call) and self._builtin(node.value.func) in _EAGER
        if eager or isinstance(node.value, ast.GeneratorExp):
            node.value = harness_call("iterator", node.value)
        return node

    def visit_Delete(self, node: ast.Delete) -> list[ast.stmt]:
        self.generic_visit(node)
        return [ast.copy_location(step, node) for target in node.targets for step in _deletion(target)]

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        """A generator function collects all that it yields, then returns it."""
        self.generic_visit(node)
        collector = _YieldCollector()
        collector.generic_visit(node)
        if collector.found:
            start = ast.Assign([ast.Name(_YIELDED, ast.Store())], ast.List([], ast.Load()))
            end = ast.Return(_all_yielded())
            node.body = [ast.copy_location(start, node), *node.body, ast.copy_location(end, node)]
            for exit_ in collector.returns:
                exit_.value = _all_yielded()
        return node


class _YieldCollector(ast.NodeTransformer):
    def __init__(self) -> None:
        self.found = False
        self.returns: list[ast.Return] = []

    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Return():
                self.returns.append(node)
            case ast.Expr(ast.Yield(value) | ast.YieldFrom(value)):
                self.found = True
                method = "append" if isinstance(node.value, ast.Yield) else "extend"
                node.value = ast.Call(expression(f"{_YIELDED}.{method}"), [value or ast.Constant(None)], [])
            case ast.FunctionDef() | ast.expr():
                pass
            case _:
                self.generic_visit(node)
        return node


def _all_yielded() -> ast.expr:
    return harness_call("iterator", ast.Name(_YIELDED, ast.Load()))


def _assigns(node: ast.expr) -> bool:
    return any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))


def _up_to_first_answer(function: str, items: ast.GeneratorExp) -> ast.expr:
    """A list of the one item that settles `next`, `any` or `all`. Later items are never computed."""
    found: ast.expr = ast.List([items.elt], ast.Load())
    if function != "next":
        decisive = ast.List([ast.Constant(function == "any")], ast.Load())
        empty = ast.List([], ast.Load())
        found = ast.IfExp(items.elt, *((decisive, empty) if function == "any" else (empty, decisive)))
    for loop in reversed(items.generators):
        look = expression(f"lambda {hidden('item')}: [{hidden('found')} for _ in [{hidden('item')}]]")
        assert isinstance(look, ast.Lambda) and isinstance(look.body, ast.ListComp)
        # Only a comprehension can unpack the item into the loop's variables within an expression.
        unpacking = look.body.generators[0]
        unpacking.target, unpacking.ifs = loop.target, loop.ifs
        look.body.generators.append(ast.comprehension(ast.Name(hidden("found"), ast.Store()), found, [], 0))
        found = harness_call("first_found", loop.iter, look)
    return found


def _deletion(target: ast.expr) -> list[ast.stmt]:
    match target:
        case ast.Tuple(parts) | ast.List(parts):
            return [step for part in parts for step in _deletion(part)]
        case ast.Subscript(slice=ast.Slice()):
            return [ast.Assign([target], ast.List([], ast.Load()))]
        case ast.Subscript(owner, key):
            return [ast.Expr(ast.Call(ast.Attribute(owner, "pop", ast.Load()), [key], []))]
    return [ast.Assign([target], ast.Constant(None))]
