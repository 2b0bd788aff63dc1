"""Rooms of a floor plan are filled according to their traits, their neighbours or their doors."""

from dataclasses import dataclass
from itertools import islice, product

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, cells, grow, inks, only, require
from arcgen.rules.builtin.parts.floorplans import FILLS, areas, fill, floor_plan, footprint
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import Trail, claim, draw, through
from arcgen.rules.builtin.staging import expect

_ROOMS = {
    "largest": "the largest room",
    "most_dots": "the room with the most dots",
    "two_dots": "each room with exactly two dots",
    "next_door": "each room that shares a stretch of wall with the dot's room",
    "far_off": "each room that is neither the dot's room nor shares a stretch of wall with it",
    "in_line": "each other room that the dot's row or column passes through",
    "no_corner": "each room that is not in a corner of the grid",
}
_ONE_DOT = ("next_door", "far_off", "in_line")


def _neighbours(first: Piece, second: Piece) -> bool:
    rows = min(first.bottom, second.bottom) - max(first.top, second.top)
    cols = min(first.right, second.right) - max(first.left, second.left)
    return min(rows, cols) == -2 and max(rows, cols) >= 0


def _room_count(stage: Stage) -> int:
    return max(5, min(14, round(stage.grid.size**0.5 * (0.25 + stage.density)) + stage.between(-1, 1)))


@dataclass(frozen=True)
class ChosenRooms(Family):
    """The rooms with a trait are filled."""

    mechanic = "flood_fill"

    which: str = part(*_ROOMS)
    style: str = part(*FILLS)
    wall: int = color()
    flood: int = color()
    accent: int = color()

    @property
    def categories(self) -> tuple[str, ...]:
        return (
            ("numerical",) if self.which in ("largest", "most_dots", "two_dots") else ("spatial_relational",)
        )

    @property
    def _dotted(self) -> bool:
        return self.which not in ("largest", "no_corner")

    @property
    def inks(self) -> tuple[int, int]:
        return (1, 1 if self.which in _ONE_DOT else 5) if self._dotted else (0, 0)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (5 if self.style == "solid" else 13 if self.style == "inset" else 10)

    def sentence(self) -> str:
        dots = "the colour of the dot" if self.which in _ONE_DOT else "the colour of its dots"
        filled = FILLS[self.style].format(ink=dots if self._dotted else "$flood")
        return (
            f"The $wall walls part the grid into rooms. {_ROOMS[self.which].capitalize()} is filled {filled}."
        )

    def scene(self, stage: Stage) -> Canvas:
        least = 3 if self.style != "solid" else 1 + (min(stage.rows, stage.cols) > 8)
        stage.grid = floor_plan(stage.rng, stage.rows, stage.cols, _room_count(stage), least) * self.wall
        rooms = areas(stage.grid)
        stage.rng.shuffle(rooms)
        if self.which in _ONE_DOT:
            stage.grid[stage.rng.choice(rooms[0].cells)] = stage.ink()
        elif self._dotted:
            most = stage.between(3, 4)
            counts = [most, 2, 1, *(stage.between(self.which == "two_dots", most - 1) for _ in rooms)]
            roomy = sorted(rooms, key=lambda room: room.size < 8)
            for room, count in zip(roomy, counts, strict=False):
                stage.sprinkle(min(count, room.size // 2), [stage.ink()], within=footprint(room, stage.grid))
        return stage.grid

    def _chosen(self, rooms: list[Piece], dots: Canvas) -> list[Piece]:
        if self.which == "largest":
            first, second = sorted(rooms, key=lambda room: -room.size)[:2]
            expect(first.size >= 1.2 * second.size)
            return [first]
        if self.which == "no_corner":
            corners = set(product((0, dots.shape[0] - 1), (0, dots.shape[1] - 1)))
            return [room for room in rooms if corners.isdisjoint(room.cells)]
        if self.which == "most_dots":
            return [best(rooms, lambda room: len(cells(dots[room.box])))]
        if self.which == "two_dots":
            return [room for room in rooms if len(cells(dots[room.box])) == 2]
        row, col = only(cells(dots))
        home = only(room for room in rooms if (row, col) in room.cells)
        others = [room for room in rooms if room is not home]
        if self.which == "in_line":
            chosen = [
                room for room in others if room.top <= row <= room.bottom or room.left <= col <= room.right
            ]
        else:
            chosen = [room for room in others if _neighbours(home, room) == (self.which == "next_door")]
        expect(len(chosen) < len(others))
        return chosen

    def apply(self, grid: Canvas) -> Canvas:
        dots = grid * (grid != self.wall)
        for room in self._chosen(areas(grid == self.wall), dots):
            ink = (
                only(inks(dots if self.which in _ONE_DOT else dots[room.box])) if self._dotted else self.flood
            )
            fill(grid, room, self.style, ink, self.accent)
        return grid


_DOORS = {
    "own": "passes on through every door of that colour, but through no other",
    "other": "passes on through every door of another colour, but through none of its own",
    "dyeing": "passes on through every door; the room behind a door is flooded with that door's colour",
    "wide": "passes on through every door that is two cells wide, but through no narrower one",
}
_AFTERMATHS = {
    "none": "",
    "depth": " Every second room on its way is flooded with $accent instead.",
    "dry": " The rooms that it does not reach turn $accent.",
    "shut": " The doors that it does not pass become wall.",
}


@dataclass(frozen=True)
class FloodedDoors(Family):
    """A flood passes from room to room through certain doors."""

    mechanic = "flood_fill"
    categories = ("spatial_relational", "compositional")

    door: str = part(*_DOORS)
    after: str = part(*_AFTERMATHS)
    wall: int = color()
    accent: int = color()

    @property
    def coherent(self) -> bool:
        return (self.door, self.after) != ("dyeing", "depth")

    @property
    def inks(self) -> tuple[int, int]:
        return (3 if self.door == "dyeing" else 2), 6

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8

    def sentence(self) -> str:
        return (
            "The dot floods its room with its colour. Coloured cells in the $wall walls are doors. The flood "
            f"{_DOORS[self.door]}.{_AFTERMATHS[self.after]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        least = 2 + (min(stage.rows, stage.cols) > 12)
        stage.grid = floor_plan(stage.rng, stage.rows, stage.cols, _room_count(stage) + 1, least) * self.wall
        dry, colors = areas(stage.grid), stage.distinct_inks(self.inks[0], 6)
        stage.rng.shuffle(dry)
        dry.sort(key=lambda room: min(room.patch.shape) >= 3)
        wet, wanted = [dry.pop()], stage.between(3, max(3, len(dry) * 2 // 3))
        home = wet[0]
        seed = stage.between(home.top + 1, home.bottom - 1), stage.between(home.left + 1, home.right - 1)
        stage.grid[seed] = colors[0]
        while len(wet) < wanted:
            doors = product(wet[::-1], dry)
            opened = (new for old, new in doors if self._put_door(stage, old, new, colors, passable=True))
            wet.append(only(islice(opened, 1)))
            dry.remove(wet[-1])
        require(dry)
        for index, room in enumerate(dry):
            beside = [*wet * (self.door != "dyeing"), *dry[:index]]
            stage.rng.shuffle(beside)
            for other in beside:
                if self._put_door(stage, room, other, colors, passable=other not in wet):
                    break
        return stage.grid

    def _put_door(
        self, stage: Stage, first: Piece, second: Piece, colors: list[int], *, passable: bool
    ) -> bool:
        """Whether a door found room between the two. The first colour is the flood's."""
        wall, width = _wall(first, second), 1 + (passable and self.door == "wide")
        if len(wall) <= width:
            return False
        near = grow(stage.taken)
        spans = [wall[start : start + width] for start in range(len(wall) - width + 1)]
        free = [span for span in spans if not any(near[cell] for cell in span)]
        if not free:
            return False
        door, (own, *others) = stage.rng.choice(free), colors
        claim(stage, door)
        is_own = self.door == ("own" if passable else "other")
        draw(stage.grid, door, own if is_own else stage.rng.choice(others))
        return True

    def apply(self, grid: Canvas) -> Canvas:
        seed = only(piece for piece in find_pieces(grid) if piece.size == 1).cells[0]
        walls = grid != 0
        walls[seed] = False
        rooms, doors = areas(walls), find_pieces(grid * walls * (grid != self.wall))
        expect(len(rooms) <= 20)
        own = int(grid[seed])
        queue = [(only(room for room in rooms if seed in room.cells), own)]
        for room, ink in queue:
            room.paint(grid, ink)
            for door in [door for door in doors if room.distance(door) == 1 and self._opens(door, own)]:
                doors.remove(door)
                beyond = only(
                    other for other in rooms if other is not room and door.cells[0] in _wall(room, other)
                )
                onward = self.accent if self.after == "depth" and ink == own else own
                queue.append((beyond, door.color if self.door == "dyeing" else onward))
        if self.after == "dry":
            grid[grid == 0] = self.accent
        for door in doors if self.after == "shut" else []:
            door.paint(grid, self.wall)
        return grid

    def _opens(self, door: Piece, own: int) -> bool:
        return {"own": door.color == own, "other": door.color != own, "wide": door.size == 2}.get(
            self.door, True
        )


def _wall(first: Piece, second: Piece) -> Trail:
    """The cells of wall that have one room on each side."""
    if not _neighbours(first, second):
        return []
    top, bottom = max(first.top, second.top), min(first.bottom, second.bottom)
    left, right = max(first.left, second.left), min(first.right, second.right)
    return (
        through((top - 1, left), (top - 1, right))
        if top > bottom
        else through((top, left - 1), (bottom, left - 1))
    )
