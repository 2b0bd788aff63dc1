"""The data that a program reads: which entries an input needs, and the rivals that differ in one entry."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace

from arcgen.rules.program.edits import Edit, Kind, replacing
from arcgen.rules.program.syntax import (
    bound_names,
    brief,
    defined_names,
    harness_call,
    hidden,
    mentioned_names,
    own_parts,
)

# A table's number, followed by the positions that lead to the entry.
Entry = tuple[int, ...]

_SEARCHES = frozenset({"get", "index", "find"})
_MOST_UNTAUGHT = 12
_MOST_TAUGHT = 12
_MOST_LISTED = 24
# So few numbers, such as a step or two colours, are changed one by one like any other constant.
_FEW_NUMBERS = 4


@dataclass(frozen=True)
class _Table:
    name: str | None
    # None for one at the top level, which several statements may have built.
    value: ast.expr | None

    def altering(self, kind: Kind, path: Entry) -> Edit:
        meaning = f"entry {', '.join(map(str, path))} (counted from 0) is different"
        if self.value is not None:
            return replacing(
                kind, self.value, f"{hidden('altered')}(({ast.unparse(self.value)}), {path})", meaning
            )
        epilogue = f"{self.name} = {hidden('altered')}({self.name}, {path})"
        return Edit(kind, f"{meaning} in `{brief(str(self.name), 60)}`", epilogue=epilogue)


class Tables:
    """Top-level variables, and literal lists, dictionaries and strings, that `transform` looks things up in.

    Every parse of one source gives them the same numbers.
    """

    def __init__(self, tree: ast.Module) -> None:
        self._tree = tree
        self._tables: list[_Table] = []
        self._lookups: dict[ast.expr, int] = {}
        functions = [statement for statement in tree.body if isinstance(statement, ast.FunctionDef)]
        shared = {
            name: _Table(name, None)
            for top in tree.body
            if top not in functions
            for name in defined_names(top)
        }
        for function in functions:
            own = bound_names(function)
            named = {name: table for name, table in shared.items() if name not in own}
            self._find_lookups(function, named | _local_tables(function))

    def _find_lookups(self, function: ast.FunctionDef, named: dict[str, _Table]) -> None:
        for node in ast.walk(function):
            match node:
                case ast.Subscript(owner, key, ast.Load()) if not isinstance(key, ast.Constant):
                    pass
                case ast.Call(ast.Attribute(owner, method), [_, *_]) if method in _SEARCHES:
                    pass
                case _:
                    continue
            if isinstance(owner, ast.Name):
                table = named.get(owner.id)
            else:
                table = _Table(None, owner) if _is_written_out(owner) else None
            if table:
                if table not in self._tables:
                    self._tables.append(table)
                self._lookups[node] = self._tables.index(table)

    def note_reads(self) -> None:
        """Make each lookup add its entry to the harness's `entries_read`. The tree is changed."""
        if self._lookups:
            _ReadNoter(self._lookups).visit(self._tree)

    def edits(self, taught: set[Entry], tested: set[Entry]) -> Iterator[Edit]:
        """A rival for each entry that a test reads. An example may read one too and still not show it."""
        for number, table in enumerate(self._tables):
            own = sorted(entry for entry in tested if entry[0] == number)
            untaught = [e for e in own if e not in taught and (len(e) == 2 or e[:-1] in taught)]
            for entry in untaught[:_MOST_UNTAUGHT]:
                yield table.altering(Kind.UNTAUGHT, entry[1:])
            for entry in [e for e in own if e in taught and len(e) == 2][:_MOST_TAUGHT]:
                yield table.altering(Kind.ENTRY, entry[1:])

    def listed_edits(self, reached: list[ast.stmt]) -> tuple[list[Edit], set[ast.AST]]:
        """Rivals for literal tables that are gone through instead, and the parts of all literal tables."""
        parts = [part for statement in reached for part in own_parts(statement)]
        looked_up = self._only_looked_up(parts)
        edits: list[Edit] = []
        data: set[ast.AST] = set()
        for part in parts:
            if part not in data and isinstance(part, ast.expr) and _is_literal_table(part):
                data.update(ast.walk(part))
                if part not in looked_up:
                    edits += _entry_edits(part)
        return edits, data

    def _only_looked_up(self, parts: list[ast.AST]) -> set[ast.AST]:
        owners = {_owner(lookup) for lookup in self._lookups}
        uses = [part for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)]
        names = {table.name for table in self._tables} - {use.id for use in uses if use not in owners}
        values = [part.value for part in parts if isinstance(part, ast.Assign) and bound_names(part) & names]
        return {node for value in (*values, *owners) for node in ast.walk(value)}


def _owner(lookup: ast.expr) -> ast.expr:
    holder = lookup.func if isinstance(lookup, ast.Call) else lookup
    assert isinstance(holder, ast.Subscript | ast.Attribute)
    return holder.value


def _local_tables(function: ast.FunctionDef) -> dict[str, _Table]:
    nodes = list(ast.walk(function))
    stores = Counter(n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    tables = {}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if stores[name] == 1 and _is_written_out(value):
                tables[name] = _Table(name, value)
    return tables


def _is_written_out(node: ast.expr) -> bool:
    match node:
        case ast.List(entries) | ast.Tuple(entries) | ast.Dict(values=entries):
            return len(entries) > 1
        case ast.Constant(str(text)):
            return len(text) > 1
        case ast.Call():
            texts = (part for part in ast.walk(node) if isinstance(part, ast.Constant | ast.List | ast.Tuple))
            return mentioned_names(node) <= {"dict", "zip", "list", "tuple"} and any(
                map(_is_written_out, texts)
            )
    return False


def _is_literal_table(node: ast.expr) -> bool:
    if not isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict | ast.Constant) or mentioned_names(
        node
    ):
        return False
    values = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
    return sum(len(value) if isinstance(value, str) else 1 for value in values) > _FEW_NUMBERS


def _entry_edits(table: ast.expr) -> Iterator[Edit]:
    """Each entry in turn ends as another does. What comes first is often the key by which it is found."""
    match table:
        case ast.Constant(str(text)):
            ends = [word.end() - 1 for word in re.finditer(r"[^\s,;|/]+", text)]
            places = ends if len(ends) > 1 else range(len(text))
            for index, other in _next_different(text[at] for at in places):
                new = text[: places[index]] + other + text[places[index] + 1 :]
                yield replacing(Kind.ENTRY, table, repr(new), f"part {index} (counted from 0) is different")
        case ast.List(entries) | ast.Tuple(entries) | ast.Set(entries) | ast.Dict(values=entries):
            leaves = list(map(_last_leaf, entries))
            for index, other in _next_different(map(ast.unparse, leaves)):
                meaning = f"the entry `{brief(ast.unparse(entries[index]), 40)}` has `{brief(other, 20)}`"
                edit = replacing(Kind.ENTRY, leaves[index], other)
                yield replace(edit, description=f"line {leaves[index].lineno}: {meaning} at its end")


def _last_leaf(entry: ast.expr) -> ast.expr:
    return _last_leaf(entry.elts[-1]) if isinstance(entry, ast.List | ast.Tuple) and entry.elts else entry


def _next_different(entries: Iterable[str]) -> Iterator[tuple[int, str]]:
    texts = list(entries)
    for index, text in enumerate(texts[:_MOST_LISTED]):
        others = [other for other in texts[index + 1 :] + texts[:index] if other != text]
        yield index, others[0] if others else "0" if text != "0" else "1"


class _ReadNoter(ast.NodeTransformer):
    def __init__(self, lookups: dict[ast.expr, int]) -> None:
        self._lookups = lookups

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        inner = node.value
        if isinstance(inner, ast.Subscript) and inner in self._lookups and isinstance(node.ctx, ast.Load):
            if not isinstance(inner.slice, ast.Slice):
                return self._read(inner, inner.slice, node.slice)
        elif node in self._lookups:
            return self._read(node, node.slice)
        self.generic_visit(node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if node in self._lookups and not isinstance(node.args[0], ast.Starred):
            number = ast.Constant(self._lookups[node])
            node.args[0] = harness_call("searched", number, deepcopy(_owner(node)), node.args[0])
        return node

    def _read(self, lookup: ast.Subscript, *keys: ast.expr) -> ast.expr:
        values = ast.List([_as_value(self.visit(key)) for key in keys], ast.Load())
        return harness_call("read", ast.Constant(self._lookups[lookup]), self.visit(lookup.value), values)


def _as_value(key: ast.expr) -> ast.expr:
    if isinstance(key, ast.Slice):
        return harness_call(
            "slice", *(bound or ast.Constant(None) for bound in (key.lower, key.upper, key.step))
        )
    return key
