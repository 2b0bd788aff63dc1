"""Ideas, programs and tasks for any slot, so that the loopback endpoint can author sets of any size.

Each program sends the coloured cells through a scramble of its own. That makes it new, exact and free of
shortcuts, but not a puzzle that a person could solve, and its sentence is nonsense.
"""

import json
import math
from collections import defaultdict
from string import Template

from arcgen.core.seeds import derive_rng
from arcgen.core.tasks import Task
from arcgen.gates.shortcuts import fitting_shortcuts
from arcgen.gates.structure import structure_flaws
from tests.helpers import DATA

PROGRAM = Template((DATA / "synthetic_program.txt").read_text(encoding="utf-8"))
VERBS = """
    scatter fold weave stack melt braid carve polish anchor sift plant steer knead launch bury hoist
    stitch pour trim gather wrap roast tune borrow chase paddle whisk sketch brew herd forge juggle
"""
ADJECTIVES = """
    narrow dusty hollow sleepy brittle ancient woollen noisy frozen salty gentle crooked velvet distant
    humble glossy wild bitter rusty tidy foggy brave sticky royal wooden silent eager muddy spiced lunar
"""
NOUNS = """
    kites ferries lanterns otters pianos walnuts glaciers saddles comets teapots violins meadows anvils
    parrots bridges candles turnips rockets harbours blankets beetles castles ladders oysters trumpets
    tractors mirrors camels islands pencils helmets orchards wagons spiders barrels tulips engines monks
    pillows canyons lemons falcons statues kettles ribbons whales temples buttons rivers hammers
"""
LINKS = "past under beside behind among towards around against"


def idea(*seed):
    rng = derive_rng("idea", *seed)
    kinds = (VERBS, ADJECTIVES, NOUNS, LINKS, ADJECTIVES, NOUNS)
    first, second = (" ".join(rng.choice(kind.split()) for kind in kinds) for _ in range(2))
    return f"{first.capitalize()}, then {second}."


def pair_shapes(slot):
    inputs = slot["train_input_shapes"] + slot["test_input_shapes"]
    return list(zip(inputs, slot["train_output_shapes"] + slot["test_output_shapes"], strict=True))


def program(slot, sentence, *seed):
    """The same slot, sentence and seed always give the same program."""
    rng = derive_rng("program", sentence, *seed)
    outputs = defaultdict(dict)
    for before, after in pair_shapes(slot):
        outputs["{}x{}".format(*before)]["{}x{}".format(*after)] = None
    # Where one input shape has several output shapes, the input's content must choose among them.
    variants = max(map(len, outputs.values()))
    variant = f"sum([place for place, color in enumerate(flat) if color == flat[-1]]) % {variants}"
    sizes = {
        f"{before}/{number}": list(afters)[number % len(afters)]
        for before, afters in outputs.items()
        for number in range(variants)
    }
    # Packed into one number, since the gates reject a table with an entry that only the test reads.
    packed = ("".join(f" {key}={size}" for key, size in sizes.items()) + " .").encode()
    palette = list(slot["palette"])
    density = slot.get("density", 0.3)
    # In one colour, all the cells of a large input would fill a small output whatever the scramble.
    floods = any(density * math.prod(before) > math.prod(after) for before, after in pair_shapes(slot))
    return PROGRAM.substitute(
        sentence=json.dumps(sentence),
        palette=palette,
        sizes=f"0x{packed.hex()}",
        length=len(packed),
        variant=variant if variants > 1 else 0,
        # A full grid of one colour could be drawn in one way only.
        density=min(density, 0.8) if len(palette) == 1 else density,
        fewest_cells=math.ceil(len(palette) / len(pair_shapes(slot))) + 1,
        shades=min(len(palette), max(2, len(palette) - slot.get("test_new_colors", 0))),
        kept="[:2]" if floods and len(palette) == 1 else "",
        offset=rng.randrange(2, 9000),
        factor=rng.randrange(2, 9000),
    )


def typed_task(slot, sentence):
    """The task of this sentence's program, as the grids author is asked for it."""
    rule = {}
    # The code is this file's own, not a model's.
    exec(program(slot, sentence), rule)
    rng = derive_rng("task", sentence)
    for _ in range(100):
        inputs = [_draw(rule, rng, before, after) for before, after in pair_shapes(slot)]
        pairs = [{"input": grid, "output": rule["transform"](grid)} for grid in inputs]
        n_train = len(slot["train_input_shapes"])
        typed = {"train": pairs[:n_train], "test": pairs[n_train:]}
        task = Task.from_json(typed)
        if task.palette == set(slot["palette"]) and not structure_flaws(task) and not fitting_shortcuts(task):
            break
    return {"rule": sentence, **typed}


def _draw(rule, rng, before, after):
    return next(filter(None, (rule["make_input"](rng, *before, *after) for _ in range(1000))))
