"""The closed lists of labels, each with the meaning that prompts give it."""

CATEGORIES = {
    "object_centric": "whole objects are picked, changed or moved according to their own properties",
    "geometric": "the picture or its parts are turned, mirrored, shifted, scaled or tiled",
    "spatial_relational": "relative position decides: inside, touching, aligned, nearest",
    "numerical": "a count, a size or a rank decides",
    "pattern_completion": "a regular or symmetric pattern is continued or repaired",
    "compositional": "several parts or steps are combined: overlays, legends, one thing applied to another",
}

MECHANICS = {
    "symmetry_completion": "a figure is completed so that it becomes symmetric",
    "reflection": "something is mirrored across an axis",
    "rotation": "something is turned",
    "translation": "objects are moved or copied to another place",
    "scaling": "something is enlarged, shrunk or stretched",
    "tiling_repetition": "a motif is repeated or a periodic pattern is extended",
    "cropping_extraction": "a part of the input is picked and cut out",
    "flood_fill": "enclosed or connected areas are filled",
    "denoising": "stray cells are removed or corrected",
    "object_counting": "the output shows how many there are of something",
    "object_sorting_rank": "objects are ordered, or treated according to their rank",
    "recolor_by_property": "objects change colour according to a property or a key",
    "gravity_stacking": "things slide or fall until something stops them",
    "line_drawing": "lines, rays or paths are drawn",
    "occlusion_repair": "a hidden or missing part of a pattern is restored",
    "panel_set_operation": "panels are combined cell by cell",
}

LEVELS = {
    1: "one plain operation, seen at a glance",
    2: "one operation on objects or lines, with an obvious condition",
    3: "something must be read from the grid and then used, or two steps",
    4: "several interacting conditions or steps, or a cue that is hard to notice",
    5: "hard to find even with care",
}

# A label for public tasks that fit no mechanic. It is never planned.
OTHER = "other"

# What a prompt's `$categories`, `$mechanics` and `$levels` stand for.
LABEL_LISTS = {
    title: "\n".join(f"{name}: {meaning}" for name, meaning in meanings.items())
    for title, meanings in (("categories", CATEGORIES), ("mechanics", MECHANICS), ("levels", LEVELS))
}


def plain_label(text: str) -> str:
    """`Flood-fill` and `flood fill` are `flood_fill`, and `recolour` is `recolor`."""
    return "_".join(text.lower().replace("-", " ").replace("colour", "color").split())


def nearest_level(level: float) -> int:
    return int(level + 0.5)
