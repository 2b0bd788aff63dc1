import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arcgen.endpoint.replies import BadReply, job_messages, json_reply, python_reply, read_sentence
from tests.loopback_faults import ODD
from tests.loopback_model import recorded_programs

PROGRAM = 'RULE = "r"\ndef make_input(*a):\n    return None\ndef transform(grid):\n    return grid\n'
FIX = "def transform(grid):\n    return []\n"


def fenced(code, tag="python"):
    return f"```{tag}\n{code}```\n"


@given(st.text())
def test_whatever_the_block_holds_it_ends_the_request_whole(text):
    system, user = job_messages("Fixed.", {"previous": text + "```"})
    assert system["content"] == "Fixed."
    _, block, after = user["content"].split("```")
    assert (json.loads(block.removeprefix("json")), after) == ({"previous": text + "```"}, "")


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1}',
        'Like {"a": "..."}, so:\n```json\n{\n "a": 1\n}\n```\nNote {"b": 2}.',
        '{"a": 0} is wrong</think>{"a": 1}',
        '{"result": {"a": 1}}',
        '{"a": {"broken\n\n{"a": 1}',
    ],
)
def test_the_last_object_with_the_keys_is_the_answer(text):
    assert json_reply(text, "a") == {"a": 1}


def test_an_object_inside_the_answer_is_not_the_answer():
    assert json_reply('{"a": {"a": 1}}', "a") == {"a": {"a": 1}}


@pytest.mark.parametrize(
    "text", ["", "[1]", '{"b": 1}', '{"a": 1', '<think>{"a": 1}', '{"a":' * 5000], ids=lambda text: text[:20]
)
def test_a_reply_without_the_object_is_bad(text):
    with pytest.raises(BadReply, match='"a"'):
        json_reply(text, "a")


@pytest.mark.parametrize(
    ("text", "program"),
    [
        (PROGRAM, PROGRAM),
        (fenced(PROGRAM, "").replace("\n", "\r\n"), PROGRAM),
        (f"```Python\n{PROGRAM}", PROGRAM),
        (f"```py\n{PROGRAM.rstrip()}```", PROGRAM),
        ("1. Code:\n" + "".join(f"   {line}\n" for line in fenced(PROGRAM).splitlines()), PROGRAM),
        (fenced(PROGRAM.replace("grid", "draft")) + "Better:\n" + fenced(PROGRAM), PROGRAM),
        (fenced(PROGRAM) + "Oops:\n" + fenced(FIX), PROGRAM + FIX),
        (fenced(PROGRAM) + fenced("def demo():\n    pass\ndemo()\n"), PROGRAM),
        (fenced('RULE = "r"\n') + fenced("A = 1\n", "text") + fenced(PROGRAM.partition("\n")[2]), PROGRAM),
    ],
)
def test_the_program_is_found(text, program):
    assert python_reply(text) == program


def test_model_written_programs_come_through_odd_replies_unchanged():
    for _, code in recorded_programs().values():
        for dress in ODD.values():
            assert python_reply(dress(fenced(code.rstrip() + "\n"))).rstrip() == code.rstrip()


@pytest.mark.parametrize("text", ["I cannot.", fenced("print(1)\n"), f"<think>{fenced(PROGRAM)}</think>No."])
def test_a_reply_without_a_program_is_bad(text):
    with pytest.raises(BadReply):
        python_reply(text)


@given(st.lists(st.sampled_from(["```", "\n", "{", '"a"', ":", "}", "1", "</think>", "def f", " ", "\0"])))
def test_any_text_gives_an_answer_or_a_bad_reply(pieces):
    for read, kind in (python_reply, str), (lambda text: json_reply(text, "a"), dict):
        try:
            assert isinstance(read("".join(pieces)), kind)
        except BadReply as error:
            assert "the reply has no" in str(error)


@pytest.mark.parametrize(
    ("value", "sentence"),
    [(" Fill\n it \ud83d. ", "Fill it ?."), ("...", None), (["Fill it."], None), ("a" * 2001, None)],
    ids=["tidied", "no letter", "no text", "too long"],
)
def test_a_sentence_is_one_line_of_words(value, sentence):
    assert read_sentence(value) == sentence
