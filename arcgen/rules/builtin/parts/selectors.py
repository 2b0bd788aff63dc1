"""Ways to single out shapes by their own traits, each with a cast of shapes that shows it."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from arcgen.rules.builtin.parts.canvas import Canvas, best, cells, only, require
from arcgen.rules.builtin.parts.figures import block, holed, notched, sprite
from arcgen.rules.builtin.parts.pieces import Piece
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

# (stage, how many, longest side) -> coloured patches. The first three are enough to show the trait.
Cast = Callable[[Stage, int, int], list[Canvas]]


@dataclass(frozen=True)
class Selector:
    # Always singular, so that one sentence serves all: "the largest shape", "each shape with a hole".
    phrase: str
    choose: Callable[[Sequence[Piece]], list[Piece]]
    cast: Cast

    def split(self, pieces: Sequence[Piece]) -> tuple[list[Piece], list[Piece]]:
        """The chosen pieces and the others. A scene must have both."""
        chosen = self.choose(pieces)
        expect(0 < len(chosen) < len(pieces))
        return chosen, [piece for piece in pieces if piece not in chosen]


def _top(score: Callable[[Piece], int]) -> Callable[[Sequence[Piece]], list[Piece]]:
    return lambda pieces: [best(pieces, score)]


def _having(test: Callable[[Piece], object]) -> Callable[[Sequence[Piece]], list[Piece]]:
    return lambda pieces: [piece for piece in pieces if test(piece)]


def _odd_one(trait: Callable[[Piece], Hashable], pieces: Sequence[Piece]) -> list[Piece]:
    counts = Counter(map(trait, pieces))
    return [only(piece for piece in pieces if counts[trait(piece)] == 1)]


def _repeated(trait: Callable[[Piece], Hashable], pieces: Sequence[Piece]) -> list[Piece]:
    counts = Counter(map(trait, pieces))
    return [piece for piece in pieces if counts[trait(piece)] > 1]


def _cast_mixed(
    test: Callable[[Piece], object],
    maker: Callable[[Stage, int], Canvas],
    stage: Stage,
    count: int,
    side: int,
) -> list[Canvas]:
    """Shapes with and without a trait, coloured so that colour does not give it away."""
    side = max(side, 3)
    wanted = [True, False, *(stage.rng.random() < 0.5 for _ in range(count - 2))]
    figures = [
        maker(stage, side) if has else until(lambda: stage.figure(side), lambda piece: not test(piece))
        for has in wanted
    ]
    return _colored(stage, figures)


def _colored(stage: Stage, figures: list[Canvas]) -> list[Canvas]:
    colors = [stage.ink() for _ in figures]
    stage.rng.shuffle(colors)
    return [figure * color for figure, color in zip(figures, colors, strict=True)]


def _cast_sizes(sign: int, stage: Stage, count: int, side: int) -> list[Canvas]:
    """One shape that is visibly the largest (sign 1) or smallest (-1): by two cells at least."""
    figures = [stage.figure(stage.between(max(2, side - 2), side + 1)) for _ in range(count + 3)]
    extreme = max(figures, key=lambda figure: sign * figure.sum())
    rest = [figure for figure in figures if abs(figure.sum() - extreme.sum()) >= 2]
    return _colored(stage, [extreme, *rest[: count - 1]])


def _holed(stage: Stage, side: int) -> Canvas:
    low = max(3, side - 2)
    return holed(stage.rng, stage.between(low, side), stage.between(low, side))


def _cast_forms(pattern: Sequence[int], stage: Stage, count: int, side: int) -> list[Canvas]:
    """Shapes that are equal where `pattern` repeats a number."""
    side = max(side, 3)
    forms = distinct_figures(stage, max(pattern[:count]) + 1, side)
    return _colored(stage, [forms[kind] for kind in pattern[:count]])


def distinct_figures(stage: Stage, count: int, side: int) -> list[Canvas]:
    """That many shapes of 0 and 1, no two of one form."""
    forms: dict[Hashable, Canvas] = {}
    while len(forms) < count:
        figure = until(lambda: stage.figure(side), lambda piece: piece.form not in forms)
        forms[Piece(figure).form] = figure
    return list(forms.values())


def _cast_odd_color(stage: Stage, count: int, side: int) -> list[Canvas]:
    odd, *common = stage.distinct_inks(2, 1 + max(1, (count - 1) // 2))
    colors = [odd, *(common[min(index // 2, len(common) - 1)] for index in range(count - 1))]
    return [stage.figure(side) * color for color in colors]


def speckled(stage: Stage, figure: Canvas, body: int, speck: int, count: int) -> Canvas:
    """The figure in one colour, with that many cells in another."""
    require(2 * count < figure.sum())
    patch = figure * body
    for spot in stage.rng.sample(cells(figure), count):
        patch[spot] = speck
    return patch


def _cast_marked(stage: Stage, count: int, side: int) -> list[Canvas]:
    speck = stage.reserve_ink()
    marks = [1, 0, *(stage.rng.randint(0, 1) for _ in range(count - 2))]
    return [speckled(stage, stage.figure(side), stage.ink(), speck, mark) for mark in marks]


def _cast_specks(sign: int, stage: Stage, count: int, side: int) -> list[Canvas]:
    speck, side = stage.reserve_ink(), max(side, 3)
    most = stage.between(2, max(2, side - 1))
    others = [stage.between(1, most - 1) + (sign < 0) for _ in range(count - 1)]
    counts = [most if sign > 0 else 1, *others]
    return [speckled(stage, _body_for(stage, side, specks), stage.ink(), speck, specks) for specks in counts]


def _body_for(stage: Stage, side: int, specks: int) -> Canvas:
    kind = stage.rng.choice([block, notched])
    return until(lambda: stage.figure(side, kind), lambda piece: piece.size > 2 * specks)


def _either_way(
    names: tuple[str, str],
    phrases: tuple[str, str],
    test: Callable[[Piece], object],
    maker: Callable[[Stage, int], Canvas],
) -> dict[str, Selector]:
    cast = partial(_cast_mixed, test, maker)
    return {
        names[0]: Selector(phrases[0], _having(test), cast),
        names[1]: Selector(phrases[1], _having(lambda piece: not test(piece)), cast),
    }


# These choose exactly one shape.
SINGLE_SELECTORS = {
    "largest": Selector("the shape with the most cells", _top(lambda p: p.size), partial(_cast_sizes, 1)),
    "smallest": Selector(
        "the shape with the fewest cells", _top(lambda p: -p.size), partial(_cast_sizes, -1)
    ),
    "odd_form": Selector(
        "the one shape whose form no other shares",
        partial(_odd_one, lambda p: p.form),
        partial(_cast_forms, (0, 1, 1, 1, 2, 2, 2, 1, 2, 1)),
    ),
    "odd_color": Selector(
        "the one shape whose colour no other shares", partial(_odd_one, lambda p: p.color), _cast_odd_color
    ),
    "most_specks": Selector(
        "the shape with the most specks", _top(lambda p: p.specks), partial(_cast_specks, 1)
    ),
    "fewest_specks": Selector(
        "the shape with the fewest specks", _top(lambda p: -p.specks), partial(_cast_specks, -1)
    ),
}

SELECTORS = {
    **SINGLE_SELECTORS,
    **_either_way(
        ("holed", "unholed"),
        ("each shape with a hole", "each shape without a hole"),
        lambda p: p.holes,
        _holed,
    ),
    **_either_way(
        ("symmetric", "asymmetric"),
        (
            "each shape with a horizontal or vertical mirror axis",
            "each shape with no horizontal or vertical mirror axis",
        ),
        lambda p: p.is_symmetric,
        lambda stage, side: stage.figure(side, sprite),
    ),
    **_either_way(
        ("rectangular", "irregular"),
        ("each solid rectangle", "each shape that is not a solid rectangle"),
        lambda p: p.is_rectangle,
        lambda stage, side: stage.figure(side, block),
    ),
    "twins": Selector(
        "each shape whose form occurs more than once",
        partial(_repeated, lambda p: p.form),
        partial(_cast_forms, (0, 0, 1, 2, 3, 0, 4, 5, 4, 6)),
    ),
    "marked": Selector("each two-coloured shape", _having(lambda p: len(p.colors) == 2), _cast_marked),
    "unmarked": Selector("each one-coloured shape", _having(lambda p: len(p.colors) == 1), _cast_marked),
}
