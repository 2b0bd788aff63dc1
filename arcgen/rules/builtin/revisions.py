"""Each family's revision, pinned by a hash of what it draws and answers, so that none changes unawares."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from arcgen.core.tasks import Shape, shape
from arcgen.rules.builtin.catalog import named_colors, variants
from arcgen.rules.builtin.family import NO_ANSWER, Family
from arcgen.rules.builtin.parts.canvas import Canvas
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import staging
from arcgen.sets.public import EVALUATION_SET, load_public

PINS_FILE = Path(__file__).parent / "families" / "revisions.json"
GOLDEN_SCENES = 4
_MOST_TRIES = 1200


class Pin(NamedTuple):
    revision: int
    hash: str


class GoldenScene(NamedTuple):
    variant: Family
    input: Canvas
    output: Canvas
    # The size and the free colours that the family was given.
    size: Shape
    inks: list[int]


@cache
def pins() -> dict[str, Pin]:
    return {name: Pin(*entry) for name, entry in json.loads(PINS_FILE.read_bytes()).items()}


def revision(family: type[Family]) -> int:
    """A family that has no pin yet is at its first revision."""
    pin = pins().get(family.__name__)
    return pin.revision if pin else 1


def golden_hash(family: type[Family], scenes: Sequence[GoldenScene]) -> str:
    sentences = {key: variant.sentence() for key, variant in variants(family).items()}
    drawn = [(asdict(variant), before.tolist(), after.tolist()) for variant, before, after, *_ in scenes]
    content = json.dumps([family.options("part", "constant", "color"), sentences, drawn])
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def golden_scenes(family: type[Family]) -> list[GoldenScene]:
    """A few seeded scenes. They depend on the family and its parts, and not on how the author aims."""
    return [scene for _, scene in zip(range(GOLDEN_SCENES), _scenes(family), strict=False)]


def _scenes(family: type[Family]) -> Iterator[GoldenScene]:
    rng, rules = Random(family.__name__), list(variants(family).values())
    for _ in range(_MOST_TRIES):
        variant = rng.choice(rules)
        colors = rng.sample(range(1, 10), 9)
        settings = {name: rng.choice(options) for name, options in variant.options("constant").items()}
        variant = replace(variant, **settings, **{name: colors.pop() for name in named_colors(variant)})
        before, after = rng.choice(_public_shapes()[variant.relation])
        if variant.coherent and variant.suits(before, after):
            with suppress(*NO_ANSWER):
                with staging():
                    scene = variant.scene(Stage(rng, before, after, colors, density=0.25)).astype(int)
                    answer = variant.apply(scene.copy()).astype(int)
                yield GoldenScene(variant, scene, answer, before, colors)


@cache
def _public_shapes() -> dict[str, list[tuple[Shape, Shape]]]:
    by_relation: dict[str, list[tuple[Shape, Shape]]] = {}
    for task in load_public(EVALUATION_SET).values():
        first = task.train[0]
        by_relation.setdefault(task.shape_relation, []).append((shape(first.input), shape(first.output)))
    return by_relation
