"""What runs around a program inside the sandbox, which loads this very file.

There, each of these names gets a prefix that programs may not use (see `syntax.hidden`).
"""

import json
import random
from typing import Any

steps_left = 10**6
lines_reached: set[int] = set()
# Each a table's number, followed by the positions that lead to the entry.
entries_read: set[tuple[int, ...]] = set()


def step() -> None:
    """Once the budget is spent every step raises, so catching the error gains nothing."""
    global steps_left
    steps_left -= 1
    if steps_left < 0:
        raise TimeoutError("out of steps")


def counted(items: Any) -> Any:
    """Pay for a whole comprehension at once, which is faster than a step an item."""
    global steps_left
    try:
        steps_left -= len(items) + 1
    except TypeError:
        # An iterator must stay lazy: `groupby` forgets each group when the next is asked for.
        return map(stepped, items)
    if steps_left < 0:
        raise TimeoutError("out of steps")
    return items


def stepped(item: Any) -> Any:
    step()
    return item


def first_found(items: Any, look: Any) -> Any:
    """The first list that `look` does not leave empty."""
    for item in items:
        step()
        found = look(item)
        if found:
            return found
    return []


def attribute_or_method(owner: Any, read: Any, call: Any) -> Any:
    try:
        return read(owner)
    except AttributeError:
        return lambda *args, **options: call(owner, *args, **options)


def read(number: int, table: Any, keys: Any) -> Any:
    """Index a table with each key in turn, and note which entries that reads."""
    path: tuple[int, ...] = (number,)
    for key in keys:
        found = table[key]
        if isinstance(table, dict):
            positions = [list(table).index(key)]
        else:
            positions = list(range(len(table)))[key] if isinstance(key, slice) else [key % len(table)]
        entries_read.update([(*path, position) for position in positions])
        table, path = found, (*path, *positions[:1])
    return table


def searched(number: int, table: Any, key: Any) -> Any:
    """Note the entry that `get`, `index` or `find` is about to find."""
    if key in table:
        entries_read.add((number, (list(table) if isinstance(table, dict) else table).index(key)))
    return key


def iterator(items: Any) -> Any:
    return iter(items)


def ignore(*args: Any, **options: Any) -> None:
    pass


def seeded(seed: int) -> random.Random:
    """The `rng` of one draw. A program that uses the module instead varies with the draw too."""
    random.seed(seed + 1)
    return random.Random(seed)


def decode(text: str) -> Any:
    """A grid enters faster as text than as lists."""
    return json.loads(text)


def random_state() -> Any:
    return random.getstate()


def describe(read: Any) -> str:
    """A variable's value as text, to see whether it changes."""
    try:
        return repr(read())
    except NameError:
        return ""
