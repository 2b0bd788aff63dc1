"""What the loopback endpoint says when all is well."""

import ast
import json
import re
import threading
import zlib
from collections import Counter
from functools import cache

from arcgen.core.seeds import derive_rng
from arcgen.core.taxonomy import CATEGORIES, MECHANICS
from tests import synthetic
from tests.helpers import DATA

DIMENSIONS = 256
_TOKEN = re.compile(r"\d{1,3}|[A-Za-z]{1,7}|[^\w\s]{1,3}|\n\s*| (?=\d)")


def rough_tokens(text):
    """Close to what o200k counts for prose, code and grids, with no table to download."""
    return len(_TOKEN.findall(text))


def embedding(text):
    """A bag of words: the cosine of two sentences is about the share of words that they have in common."""
    vector = [0] * DIMENSIONS
    for word in set(re.findall(r"\w+", text.lower())) or {""}:
        place = zlib.crc32(word.encode())
        vector[place % DIMENSIONS] += 1
        vector[place // DIMENSIONS % DIMENSIONS] -= 2
    return vector


def _fingerprint(slot):
    return json.dumps([synthetic.pair_shapes(slot), sorted(slot["palette"])])


@cache
def recorded_programs():
    """The model-written programs as (sentence, code), by the shapes and palette of their slots."""
    programs = {}
    for line in (DATA / "programs/slots.jsonl").read_text(encoding="utf-8").splitlines():
        slot = json.loads(line)
        code = (DATA / f"programs/{slot['slot']}.txt").read_text(encoding="utf-8")
        assignments = (node for node in ast.parse(code).body if isinstance(node, ast.Assign))
        sentence = next(node.value.value for node in assignments if ast.unparse(node.targets) == "RULE")
        programs[_fingerprint(slot)] = " ".join(sentence.split()), code
    return programs


class Model:
    """Answers each job. A slot's first idea is its recorded one, if it has one; any later one is new."""

    def __init__(self, seed):
        self._seed = seed
        self._lock = threading.Lock()
        self._times_asked = Counter()

    def answer(self, block):
        match block:
            case {"job": "ideas", "slots": slots}:
                return json.dumps({"rules": [self._idea(slot, replay=True) for slot in slots]})
            case {"job": "program"}:
                return f"```python\n{self._program(block).rstrip()}\n```"
            case {"job": "grids", "slot": slot}:
                task = synthetic.typed_task(slot, self._idea(slot, replay=False))
                return json.dumps(task, separators=(",", ":"))
            case {"job": "label", "train": train}:
                rng = derive_rng(self._seed, json.dumps(train))
                level = rng.choice([2, 3, 3, 3, 4])
                labels = {"category": rng.choice([*CATEGORIES]), "mechanic": rng.choice([*MECHANICS])}
                return json.dumps(labels | {"level": level, "solve_chance": 105 - 23 * level})
            case {"job": "judge", "new": new}:
                return json.dumps({"repeats": [0] * len(new)})
            case {"job": "describe", "train": train}:
                return json.dumps({"description": synthetic.idea(self._seed, json.dumps(train))})
        return "OK"

    def _idea(self, slot, *, replay):
        fingerprint = _fingerprint(slot)
        with self._lock:
            self._times_asked[fingerprint] += 1
            number = self._times_asked[fingerprint]
        if replay and number == 1 and fingerprint in recorded_programs():
            return recorded_programs()[fingerprint][0]
        return synthetic.idea(self._seed, fingerprint, number)

    def _program(self, block):
        sentence, code = recorded_programs().get(_fingerprint(block["slot"]), (None, None))
        if block["idea"] == sentence and "previous" not in block:
            return code
        return synthetic.program(block["slot"], block["idea"], block.get("previous", ""))
