import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arcgen.sets.public import load_public
from arcgen.sets.records import grid_text
from taskspec import is_grid, post_process
from tests.helpers import DATA, grid
from tests.sets.strategies import grids


def extract(reply):
    return post_process(reply, "extract_grid")


def rows(cells, between="", row="{}", end="\n"):
    return end.join(row.format(between.join(map(str, line))) for line in cells)


def latex(cells):
    return rows(cells, " & ", end=" \\\\\n")


FORMS = {
    "digits": rows,
    "spaced": lambda g: rows(g, " ", "  {} "),
    "commas": lambda g: rows(g, ", "),
    "windows": lambda g: rows(g, end="\r\n"),
    "annotated": lambda g: rows(g, row="{}  <- 2 moved"),
    "quoted": lambda g: rows(g, row="> {}"),
    "bold": lambda g: rows(g, row="**{}**"),
    "table": lambda g: rows(g, " | ", "| {} |").replace("\n", "\n|---|:-:|\n", 1),
    "bracketed lines": lambda g: rows(g, ", ", "[{}]"),
    "fenced": lambda g: f"```\n{rows(g)}\n```",
    "fenced text": lambda g: f"```text\n{rows(g, ' ')}\n```",
    "fenced inline": lambda g: f"It is ```{rows(g)}``` I think.",
    "fenced json": lambda g: f"```json\n{json.dumps(g)}\n```",
    "label": lambda g: f"Output: {rows(g)}",
    "bold label": lambda g: f"**Final answer:** {rows(g, ' ')}",
    "sentence": lambda g: f"Done. Therefore, the answer is {rows(g)}",
    "tags": lambda g: f"<answer>{rows(g)}</answer>",
    "json": json.dumps,
    "json in prose": lambda g: f"So we get {json.dumps(g, separators=(',', ':'))}, which has 2 parts.",
    "indented json": lambda g: json.dumps({"output": g}, indent=2),
    "json with comments": lambda g: "[\n" + rows(g, ", ", "  [{}], // row 1 of [2]") + "\n]",
    "json of row strings": lambda g: json.dumps({"grid": rows(g).split()}),
    "json of cell strings": lambda g: json.dumps([list(row) for row in rows(g).split()]),
    "json of one string": lambda g: json.dumps({"output": rows(g)}),
    "python": lambda g: f"grid = {rows(g).split()}",
    "numpy": lambda g: "[" + rows(g, " ", "[{}]", "\n ") + "]",
    "boxed json": lambda g: rf"$\boxed{{{json.dumps(g)}}}$",
    "boxed digits": lambda g: rf"So $\boxed{{{rows(g)}}}$ it is.",
    "boxed text": lambda g: "\\boxed{" + rows(g, row="\\texttt{{{}}}", end=" \\\\ ") + "}",
    "boxed array": lambda g: "\\[\n\\boxed{\\begin{array}{c|c}\n\\hline " + latex(g) + "\n\\end{array}}\n\\]",
    "matrix": lambda g: "$$\\boxed{\\left[\\begin{bmatrix}" + latex(g) + "\\\\\\end{bmatrix}\\right]}$$",
}
PROSE = [
    "",
    "This 3x3 grid has 4 red cells, at (1, 2) and [2, 0].",
    "1. Find the 2 shapes.\n2. Move each by 3.\n- 4 stay\n* 5",
    "The number of colours in the output is 4.\nRows in the output: 3",
    "Size: 10 x 12\nConfidence:\n95",
    "Row 2: 1 0 1\nis the one that changed, from `3` to **7**.",
    "I moved cells [[0, 1], [12, 3]] down and counted them. The result is 4.",
    "The output is 3 by 3. See [1] and grid[0][1].",
]
forms = st.sampled_from(list(FORMS.values()))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("text", ["012 345", "0", "507", "1 2 3", " ".join(["0123456789" * 3] * 30)], ids=len)
def test_every_form_gives_the_canonical_one(form, text):
    reply = f"Example 1 turns\n[[9, 9], [9, 9]]\ninto\n88\n88\n\n{FORMS[form](grid(text))}"
    assert extract(reply) == text.replace(" ", "\n")


@given(st.lists(st.tuples(forms, grids()), max_size=3), forms, grids(), st.sampled_from(PROSE))
def test_the_answer_is_found_whatever_surrounds_it(drafts, form, cells, prose):
    thoughts = "".join(f"Let me try.\n\n{draft(tried)}\n\n" for draft, tried in drafts)
    assert extract(f"{thoughts}So my final answer is:\n\n{form(cells)}\n\n{prose}") == grid_text(cells)


CASES = json.loads((DATA / "replies.json").read_text(encoding="utf-8"))
ANSWER = CASES["answer"]
FRAGMENTS = [
    "The changed cells are [[0, 1], [1, 1]].",
    "Positions of the red pixels: [[0, 1], [1, 1], [2, 1], [2, 2], [12, 0]]",
    "| colour | count |\n|---|---|\n| 1 | 1 |\n| 2 | 1 |",
    "So its middle row starts\n3|4|5",
    "The last row of the output is:\n678",
    "Number of changed cells:\n2",
    "The output has changed cells [[0, 1], [1, 1]].",
    "The result is a grid with positions [[0, 1], [1, 1]] filled.",
    "The output grid has red at [[0, 1], [1, 1]].",
    "Changed cells:\n```\n[[0, 1], [1, 1]]\n```",
]
ASIDES = [
    "See [[0, 1], [1, 1]] above.",
    "Its top left corner is now:\n01\n34",
    "| from | to |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |",
    "For comparison, the input was:\n```\n000\n111\n222\n```",
    "The first row alternates:\n`012`\n\nThe second row starts with the other colour:\n`345`\n\nIt fits.",
    "7",
]


@pytest.mark.parametrize("name", CASES["replies"])
def test_replies_that_all_mean_one_grid(name):
    assert extract(CASES["replies"][name]) == ANSWER


def test_model_written_replies_to_public_tasks_stay_read():
    tasks = load_public("arc-agi-1/train")
    for row in map(json.loads, (DATA / "solver_replies.jsonl").read_text(encoding="utf-8").splitlines()):
        assert extract(row["reply"]) == grid_text(tasks[row["task"]].test[0].output), row["task"]


@pytest.mark.parametrize("later", FRAGMENTS + ASIDES)
@pytest.mark.parametrize("given", ["```\n{}\n```", "Final answer:\n{}", "<answer>{}</answer>"])
def test_an_answer_that_is_clearly_given_outranks_what_follows(given, later):
    assert extract(f"{given.format(ANSWER)}\n\n{later}") == ANSWER


@pytest.mark.parametrize("fragment", FRAGMENTS)
def test_a_fragment_alone_is_no_answer(fragment):
    assert extract(f"I moved the shape. {fragment}".replace(". |", ".\n|")) == ""


@pytest.mark.parametrize(
    "lead",
    [
        "",
        "Crop it.",
        "Applying the rule to each row:",
        "Putting the rows together, we get",
        "The output for the test input is:",
        "The output grid has 3 rows:",
        "## Solution",
    ],
)
def test_a_bare_answer_outranks_fenced_working(lead):
    assert extract(f"A first step:\n```\n1111\n2222\n3333\n4444\n```\n{lead}\n\n{ANSWER}") == ANSWER


@pytest.mark.parametrize(
    "lead",
    [
        "Now the test, row by row:\n",
        "No, one of them must go. With the right rows:\n",
        "Wait, that is wrong. Corrected:\n",
        "The most frequent colour wins.\n\n",
        "After filling the cells:\n",
        "Count the cells of each colour:\n",
        "Final grid with the changed rows:\n",
        "Keep only the longest row:\n",
        "Applying the same to the input:\n",
        "After cropping, the input is:\n",
    ],
)
def test_a_small_bare_answer_is_no_fragment(lead):
    for text in ("8", "1203", "1 0 2", "12 30"):
        for form in FORMS["digits"], FORMS["spaced"], FORMS["json"]:
            for working in "", "Let me look at the grid:\n```\n1111\n2222\n3333\n```\n":
                assert extract(f"{working}{lead}{form(grid(text))}") == text.replace(" ", "\n")


@given(st.lists(st.tuples(forms, grids()), max_size=3), grids(), st.sampled_from(FRAGMENTS + PROSE))
def test_a_reply_that_ends_as_the_prompt_asks_is_always_read(drafts, cells, lead):
    thoughts = "".join(f"Answer:\n{draft(tried)}\n\n" for draft, tried in drafts)
    assert extract(f"{thoughts}{lead}\n```\n{rows(cells)}\n```") == grid_text(cells)


@pytest.mark.parametrize("prose", PROSE)
def test_prose_is_no_grid(prose):
    assert extract(prose) == ""
    assert extract(f"12\n34\n{prose}") == "12\n34"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("<think>[[1]]</think>23", "23"),
        ("[[1]]\n</think>\n\nI cannot tell.", ""),
        ("<think>Perhaps\n12\n34\nor", ""),
        ("[[1, 1]] would be wrong. The answer is 5.", "5"),
        ("[[1, 1]]\n**Answer: 5.**", "5"),
        ("012\n\n345\n\n678", "012\n345\n678"),
        ("```\n12\n34\n\n56\n78\n```", "56\n78"),
        ("012\n345 (moved)\n678", "012\n345\n678"),
        ("Test input:\n```\n12\n34\n```\nCount the shapes.\n\n3", "3"),
        ("With one cell for each shape: [[1, 1, 1]]", "111"),
        ("Here it is: 012\n345", "012\n345"),
        ("Number of rows: 2\n012\n345", "012\n345"),
        ("[[7]]\nRow 0: 1 2\nRow 1: [3, 4]", "12\n34"),
        ('[[7]]\n{"output": [1, 2]}', "12"),
        ("```\n12\n```\n```\n34\n```", "34"),
        ('{"train": [[[1]], [[2]]]}', "2"),
        ("[[1,2],[3,4],]", "12\n34"),
        ("[\n // top\n [1, 2],\n // bottom\n [3, 4]\n]", "12\n34"),
        (r"\begin{pmatrix} 1 & 2 \\[2pt] 3 & 4 \end{pmatrix}", "12\n34"),
        (r"\boxed{\begin{aligned} &12 \\ &34 \end{aligned}}", "12\n34"),
        (r"\boxed{\left[[1,\ 2],\, [3,\; 4]\right]}", "12\n34"),
        ("Output:\n1\u00a02\n3\u00a04", "12\n34"),
        ("Output:\n12\n34.", "12\n34"),
        ("[[7]]\nThe output should be 5", "5"),
        ("[[7]]\nOutput grid (1x1): 5", "5"),
    ],
)
def test_replies(reply, expected):
    assert extract(reply) == expected


@pytest.mark.parametrize(
    "broken",
    [
        "[[1, 2], [3]]",
        "[[1, 2], [3, 4]",
        "[[1, 2",
        "[[10]]",
        "[[1, -2]]",
        "[[1.0, 2.5]]",
        "[[1, 2], ..., [3, 4]]",
        "123\n45",
        "123\n4x6\n789",
        "123\n...\n789",
        "10 11\n12 13",
        "1" * 31,
        "1\n" * 31,
    ],
)
def test_a_broken_last_grid_is_no_answer(broken):
    assert extract(f"The example is [[5, 6]].\nMy answer:\n{broken}") == ""


@given(st.lists(st.sampled_from([*'[]{}01,\n "`&:|', "\\boxed{", "\\\\", "```", "Answer", "//", "\u0663"])))
def test_any_text_gives_a_canonical_grid_or_nothing(pieces):
    found = extract("".join(pieces))
    assert found == "" or is_grid(found)
    assert extract(found) == found


@pytest.mark.parametrize(
    "piece",
    [
        "[",
        "[[1,",
        "[[1]#",
        '["1',
        " ",
        "\n",
        "1",
        "1 ",
        "1\n",
        "|",
        "*",
        "\\boxed{",
        "\\begin{",
        "<think",
        "```",
        "1\n\n",
        "11 x\n1\n",
        ". ",
    ],
)
def test_a_long_hostile_reply_still_gives_its_answer(piece):
    assert extract(piece * 30_000 + "\nAnswer:\n[[1, 2]]") == "12"
