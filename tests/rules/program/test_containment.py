"""A program that misbehaves costs its own attempt and nothing else."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from arcgen.rules.program import rule as program_module
from arcgen.rules.program.execution import Budget
from arcgen.rules.program.rule import ProgramRule
from arcgen.rules.program.sandbox import in_session
from arcgen.rules.rule import RuleError
from tests.helpers import ROOT, grid
from tests.rules.program.programs import DRAW, program

OUT_OF_STEPS = "did not finish in 1,000,000 steps"


@pytest.fixture(autouse=True)
def later_programs_still_run(capfd):
    yield
    assert program("return flip_h(grid)").transform(grid("12")) == grid("21")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True: pass", f"line 3: transform {OUT_OF_STEPS}"),
        ("return [0 for a in range(10**5) for b in range(10**5) if a < 0]", OUT_OF_STEPS),
        ("import itertools\nreturn [0 for k in itertools.count() if k < 0]", OUT_OF_STEPS),
        ("return rect(0, 0, 10**5, 10**7)", OUT_OF_STEPS),
        ("return max(range(10**12), key=lambda k: 0)", OUT_OF_STEPS),
        ("while True: print('spam' * 100)", OUT_OF_STEPS),
        ("while True:\n    try:\n        while True: pass\n    except BaseException: pass", OUT_OF_STEPS),
        ("try:\n    while True: pass\nfinally:\n    return grid", OUT_OF_STEPS),
        ("global steps_left, step\nstep = len\nwhile True: steps_left = 10**9", OUT_OF_STEPS),
        ("return [0] * 10**10", "more than 64 MB"),
        ("text = 'a'\nwhile True: text += text", "more than 64 MB"),
        ("return 10 ** 10 ** 9", "more than 64 MB"),
        ("return transform(grid)", "RecursionError"),
        ("raise SystemExit", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("raise ValueError('\\x1b[2J' * 10**5)", "ValueError"),
        ("return None", "returned None"),
        ("return 'grid'", "not a list of rows"),
        ("return transform", "not a list of rows"),
        ("return []", "no cells"),
        ("return [[1, 2], [1, 2], [3]]", "row 2 has 1 cells"),
        ("return [[10]]", "holds 10"),
        ("return [[1.0]]", "holds 1.0"),
        ("return [[10 ** 9999]]", "a huge number"),
        ("return [[0] * 10**5] * 10**5", "larger than 30x30"),
        ("grid[0][0] = grid\nreturn grid", "not a colour"),
        ("for _ in range(10**5): grid = [grid]\nreturn grid", "not a colour"),
        ("import datetime\nreturn [[datetime.timedelta(1)]]", "not a colour"),
    ],
)
def test_a_bad_transform_fails_with_a_short_message(body, message):
    with pytest.raises(RuleError, match=message) as failure:
        program(body).transform(grid("1"))
    assert len(str(failure.value)) < 400
    assert str(failure.value).isprintable()


def test_loading_and_drawing_are_bounded_too():
    with pytest.raises(RuleError, match=f"line 2: loading {OUT_OF_STEPS}"):
        program(top="while True: pass\n")
    with pytest.raises(RuleError, match="make_input did not finish"):
        program(make_input="return [0 for _ in range(10**9)]").make_input(DRAW)


def test_the_step_count_is_exact():
    rule = program("for _ in range(999_998 + grid[0][0]): pass\nreturn grid")
    assert [rule.answer(grid(text)) for text in "12"] == [grid("1"), None]


def test_time_ends_what_steps_cannot_see(monkeypatch):
    monkeypatch.setattr(program_module, "DRAW_BUDGET", Budget(steps=1000, seconds=0.1))
    with pytest.raises(RuleError, match="make_input ran for too long"):
        program(make_input="return sum(range(10**12))").make_input(DRAW)


@pytest.mark.parametrize(
    "code",
    [
        "_arc_steps_left = 10**9",
        "def _arc_step(): pass",
        "from math import inf as _arc_steps_left",
        "def f():\n    global _arc_step",
        "\N{LOW LINE}\N{FULLWIDTH LATIN SMALL LETTER A}rc_step = len",
        "exec('while True: pass')",
        "locals()",
    ],
)
def test_the_counter_is_out_of_reach(code):
    with pytest.raises(RuleError, match="is not allowed"):
        program(top=f"{code}\n")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\n" * 10**6, "the limit is 20,000"),
        ("x = " + "(" * 5000 + ")" * 5000, "nested"),
        ("x = " + "-" * 15000 + "1", "nested too deeply"),
        ("x = 1" + "+1" * 9000, "nested too deeply"),
        ("x = y" + ".count" * 100, "nested too deeply"),
        ("x = any(1 " + "for a in b " * 1000 + ")", "too large|nested too deeply"),
        ("x = 0x" + "f" * 9000, "too large"),
        ("x = 1\0", "cannot"),
        ("x = '\ud800'", "cannot"),
    ],
    ids=lambda value: ascii(value[:16]),
)
def test_huge_or_deep_source_is_refused(code, message):
    with pytest.raises(RuleError, match=message):
        ProgramRule(code)


def test_files_and_the_environment_are_out_of_reach(tmp_path, monkeypatch):
    kept, made = tmp_path / "kept.txt", tmp_path / "made.txt"
    kept.write_text("1")
    monkeypatch.setenv("A_COLOR", "1")
    for body in (
        f"return [[int(open({str(kept)!r}).read())]]",
        f"open({str(made)!r}, 'w').write('1')\nreturn grid",
        f"import pathlib\npathlib.Path({str(kept)!r}).unlink()\nreturn grid",
        "import os\nreturn [[int(os.environ['A_COLOR'])]]",
        "import os\nreturn [[int(os.getenv('A_COLOR', '2'))]]",
        "import subprocess\nreturn grid",
        "import socket\nreturn grid",
    ):
        assert program(body).answer(grid("1")) is None
    assert list(tmp_path.iterdir()) == [kept]


def test_the_clock_and_entropy_stand_still():
    digits = (
        "time.time_ns() // 1000, random.Random().getrandbits(60), random.getrandbits(60), hash('a'), id(grid)"
    )
    rule = program(f"import random, time\ntime.sleep(10**6)\nreturn [[n % 10, n % 7] for n in ({digits})]")
    assert len({rule.transform(grid("1")) for _ in range(5)}) == 1


BUSY_PROCESS = """
import signal, sys, threading
from tests.rules.program.programs import program

signal.signal(signal.SIGINT, lambda *_: None)
rule = program("for _ in range(200_000): pass\\nreturn grid")
told_to_stop = threading.Thread(target=sys.stdin.read)
told_to_stop.start()
print("ready", flush=True)
while told_to_stop.is_alive():
    assert rule.transform(((1,),)) == ((1,),)
"""


@pytest.fixture
def busy_process():
    if sys.platform != "linux":
        pytest.skip("reads /proc")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", BUSY_PROCESS], cwd=ROOT, start_new_session=True, **pipes
    ) as process:
        process.stdout.readline()
        yield process


def running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def test_ctrl_c_is_no_verdict_on_the_program(busy_process):
    for _ in range(12):
        os.killpg(busy_process.pid, signal.SIGINT)
        time.sleep(0.02)
    busy_process.communicate()
    assert busy_process.returncode == 0


def test_workers_end_when_their_process_is_killed(busy_process):
    threads = Path(f"/proc/{busy_process.pid}/task")
    workers = [pid for listing in threads.glob("*/children") for pid in listing.read_text().split()]
    assert workers
    busy_process.kill()
    deadline = time.monotonic() + 60
    while any(map(running, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("text", ["sum(range(2_000_000))", "sum(range(2_000_000)) / 0"])
def test_ctrl_c_is_not_lost_while_a_program_runs(text):
    def work(session):
        timer = threading.Timer(0.002, signal.raise_signal, [signal.SIGINT])
        timer.start()
        try:
            session.run(text)
        finally:
            timer.join()

    with pytest.raises(KeyboardInterrupt):
        in_session(None, 5, work)
