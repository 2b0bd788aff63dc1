"""Edits that change an answer only where something wraps, is cut off, ties or touches.

Such a rival fits every pair that lacks its situation, so it survives just if a test alone has it.
"""

import ast
from collections.abc import Iterator

from arcgen.rules.program.edits import Edit, Kind, replacing
from arcgen.rules.program.syntax import hidden, own_parts

_WHOLE = "what would pass the edge is left out whole"
_UNDER = "what is already there stays on top"
_TIE = "a tie goes the other way"
_DIAGONAL = "touching at a corner counts otherwise"

# For each function, those of alternatives.py that may stand in for it, and what they do.
_STAND_INS = {
    "paint": {"paint_whole": _WHOLE, "paint_under": _UNDER},
    "paste": {"paste_whole": _WHOLE, "paste_under": _UNDER, "paste_opaque": "black is not transparent"},
    "crop": {"crop_padded": "what lies past the edge is black"},
    "objects": {
        "objects_other_diagonal": _DIAGONAL,
        "objects_other_colors": "touching another colour counts otherwise",
        "objects_grazed_apart": "what is only grazed is not joined",
    },
    "regions": {"regions_diagonal": _DIAGONAL},
}
_RANKING = frozenset({"min", "max", "sorted"})
_SIDES = {(-1, 0), (0, -1), (0, 1), (1, 0)}
_CORNERS = {(-1, -1), (-1, 1), (1, -1), (1, 1)}

# These need to know nothing of the code, so they find what is written in a way that no edit foresees.
WHOLE_GRID_EDITS = (
    *(
        Edit(
            Kind.SITUATION,
            f"the rule is applied {way}",
            function=f"{hidden('mirrored')}(transform, {hidden(flip)})",
        )
        for flip, way in (
            ("flip_h", "with left and right swapped"),
            ("flip_v", "with top and bottom swapped"),
            ("transpose", "with rows and columns swapped"),
        )
    ),
    *(
        Edit(Kind.SITUATION, description, function=f"{hidden('widened')}(transform, {keep_overflow})")
        for keep_overflow, description in (
            (False, "the grid's edge neither stops nor wraps anything"),
            (True, "the grid grows to hold what passes its edge"),
        )
    ),
)


def situation_edits(statement: ast.stmt, redefined: set[str]) -> Iterator[Edit]:
    """`redefined` are the functions that the program has its own versions of."""
    for part in own_parts(statement):
        for node, new, meaning in (*_wraps(part), *_ties(part), *_contacts(part), *_stand_ins(part)):
            if not (isinstance(node, ast.Call) and ast.unparse(node.func) in redefined):
                yield replacing(Kind.SITUATION, node, new, meaning)
        for node, new, meaning in _bounds(part):
            yield replacing(Kind.BOUND, node, new, meaning)


_Change = tuple[ast.stmt | ast.expr, str | ast.expr, str]


def _call(name: str, *arguments: ast.expr, options: tuple[ast.keyword, ...] = ()) -> ast.Call:
    return ast.Call(ast.Name(hidden(name)), list(arguments), list(options))


def _stand_ins(node: ast.AST) -> Iterator[_Change]:
    match node:
        case ast.Call(ast.Name(name), arguments, options) if name in _STAND_INS:
            for stand_in, meaning in _STAND_INS[name].items():
                if stand_in != "objects_grazed_apart" or len(arguments) + len(options) > 1:
                    yield node, _call(stand_in, *arguments, options=tuple(options)), meaning


def _wraps(node: ast.AST) -> Iterator[_Change]:
    meaning = "nothing wraps round"
    match node:
        case ast.BinOp(value, ast.Mod(), period):
            yield node, _call("held", value, period), meaning
        case ast.BinOp(
            ast.Subscript(whole, ast.Slice()) as head, ast.Add(), ast.Subscript(_, ast.Slice()) as tail
        ):
            for part in head, tail:
                yield part, _call("emptied", part, whole), meaning
        case ast.Subscript(items, ast.Slice(None, ast.expr(), None), ast.Load()):
            yield node, ast.Subscript(items, ast.Slice()), "nothing is cut off"
        case ast.AugAssign(ast.Name(name), ast.Mod(), period):
            yield node, ast.NamedExpr(ast.Name(name), _call("held", ast.Name(name), period)), meaning


def _bounds(node: ast.AST) -> Iterator[_Change]:
    match node:
        case ast.Call(ast.Name("min" | "max"), [one, other], []):
            yield node, one, ""
            yield node, other, ""
        case ast.Call(ast.Name("zip"), [one, other], []):
            for of_first in True, False:
                yield (
                    node,
                    _call("zipped_to_the_end", one, other, ast.Constant(of_first)),
                    "nothing is left over",
                )
        case ast.Subscript(items, ast.Slice(start, ast.expr() as stop, None), ast.Load()):
            yield (
                node,
                _call("sliced_within", items, start or ast.Constant(None), stop),
                "nothing meets the end",
            )
        case ast.Call(ast.Name("inside")):
            yield node, "True", "nothing meets the edge"
        case ast.BoolOp(ast.And(), values) if sum(map(_is_range_check, values)) > 1:
            others = [value for value in values if not _is_range_check(value)]
            yield node, ast.BoolOp(ast.And(), others) if others else "True", "nothing meets the edge"


def _is_range_check(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare) and len(node.ops) == 2


def _ties(node: ast.AST) -> Iterator[_Change]:
    match node:
        case ast.Call(ast.Name(name), [items], options) if name in _RANKING:
            yield from _rankings(node, name, items, options)
        case ast.Call(ast.Attribute(items, "sort"), [], options):
            yield from _rankings(node, "sort", items, options)
        case ast.Call(ast.Attribute(counter, "most_common"), arguments, []):
            yield node, _call("most_common_otherwise", counter, *arguments), _TIE
        case ast.Call(ast.Attribute(items, "index"), [value], []):
            yield node, _call("last_index", items, value), _TIE
        case ast.Call(ast.Name("objects" | "regions")):
            yield node, _call("backwards", node), "the order is reversed"
        case ast.For(iter=items) if not _is_listed_by_toolkit(items):
            yield items, _call("backwards", items), "the order is reversed"
        case ast.Subscript(ast.ListComp() as items, ast.Constant(0)) | ast.Call(
            ast.Name("next"), [ast.GeneratorExp() as items, *_]
        ):
            first = items.generators[0].iter
            yield first, _call("backwards", first), "the order is reversed"


def _is_listed_by_toolkit(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("objects", "regions")


def _rankings(node: ast.Call, name: str, items: ast.expr, options: list[ast.keyword]) -> Iterator[_Change]:
    yield node, _call(f"{name}_otherwise", items, options=tuple(options)), _TIE
    keys = [option.value for option in options if option.arg == "key"]
    if any(isinstance(key, ast.Lambda) and isinstance(key.body, ast.Tuple) for key in keys):
        whole_key = ast.keyword("whole_key", ast.Constant(True))
        yield node, _call(f"{name}_otherwise", items, options=(*options, whole_key)), _TIE


def _contacts(node: ast.AST) -> Iterator[_Change]:
    match node:
        case ast.Assign([ast.Subscript(ast.Subscript(grid, row), col)], color):
            if not any(isinstance(index, ast.Slice) for index in (row, col)):
                yield node, _call("put_under", grid, row, col, color), _UNDER
        case ast.List(items) | ast.Tuple(items) if len(items) in (4, 8):
            moves = set(map(ast.unparse, items))
            if moves == set(map(str, _SIDES)):
                yield node, f"[*{ast.unparse(node)}, *{sorted(_CORNERS)}]", _DIAGONAL
            elif moves == set(map(str, _SIDES | _CORNERS)):
                yield node, str(sorted(_SIDES)), _DIAGONAL
