import json

import pytest

from arcgen.core.storage import MAX_INPUT_BYTES, write_json
from arcgen.core.tasks import Pair, Task
from arcgen.sets.public import EVALUATION_SET, load_public
from tests.helpers import DATA
from tests.scoring.sets import read_scores, write_predictions, write_run

CASES = DATA / "predictions"


def harness_entry(grid, index):
    return {
        "attempt_1": None,
        "attempt_2": {"answer": grid, "metadata": {"pair_index": index}, "correct": None},
    }


@pytest.fixture
def mark(run, score, tmp_path):
    def call(entries, *flags):
        write_json(tmp_path / "p.json", entries)
        return score(run, "--predictions", tmp_path / "p.json", "--no-public", *flags)

    return call


@pytest.mark.parametrize("name", ["harness_results", "harness_results/drop.json", "counted_from_zero.json"])
def test_right_answers_in_other_forms_score_in_full(score, tmp_path, name):
    done = score(CASES / "tasks.json", "--predictions", CASES / name, "--no-public", "--out", tmp_path)
    assert (done.status, read_scores(tmp_path)["private"]["score"]) == (0, 1)
    assert ("copies every prompt" in done.out) == name.startswith("harness")


@pytest.mark.parametrize("merged", [False, True])
def test_the_harness_may_leave_out_a_test(run, tasks, score, mark, tmp_path, merged):
    entries = {
        "t0": [harness_entry(tasks["t0"].test[1].output, 1)],
        "t1": [harness_entry([], 0)],
        "t2": [harness_entry("no grid", 0)],
        "t3": [{"attempt_1": None, "attempt_2": None}],
    }
    for key, entry in (entries | {"results": {"score": 1}}).items():
        write_json(tmp_path / "results" / f"{key}.json", entry)
    done = mark(entries) if merged else score(run, "--predictions", tmp_path / "results", "--no-public")
    attempts = [task["attempts"] for task in read_scores(run)["private"]["tasks"].values()]
    assert attempts[:3] == [
        [["missing"], ["missing", "right"]],
        [["missing"] * 2],
        [["missing", "unreadable"]],
    ]
    assert "some tests of a task have no entry and count as wrong ('t0')" in done.out
    assert "'results'" not in done.out


@pytest.mark.parametrize("key", ["attempt2", "Attempt 2", "attempt-2", "attempt_02", "attempt_0"])
def test_spellings_of_an_attempt(run, tasks, mark, key):
    mark({"t1": [{"attempt_1": [[0]], key: tasks["t1"].test[0].output, "seconds": 3}]}, "--ids", "t1")
    assert (read_scores(run)["private"]["score"], read_scores(run)["warnings"]) == (1, [])


def test_counting_from_zero_gives_no_extra_attempt(run, tasks, mark):
    mark({"t1": [{"attempt_0": [[0]], "attempt_1": [[0]], "attempt_2": tasks["t1"].test[0].output}]})
    assert read_scores(run)["private"]["score"] == 0
    assert "attempts after attempt_1 are ignored" in read_scores(run)["warnings"][0]


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ([{"attempt_1": [[0]], "second": [[1]]}], "task t0, test 0: cannot tell which attempt 'second' is"),
        ([{"attempt_1": [[0]], "attempt1": [[1]]}], "attempt 1 is given twice"),
        ([harness_entry([[0]], 0)] * 2, "two entries answer test 0"),
        ([harness_entry([[0]], "1")], "pair_index"),
    ],
)
def test_what_cannot_be_placed_is_refused(mark, entry, words):
    done = mark({"t0": entry})
    assert done.status == 2
    assert words in done.err


def test_predictions_for_another_public_set_are_refused(run, tasks, score, tmp_path):
    private = write_predictions(tmp_path / "p.json", tasks, tasks)
    write_json(tmp_path / "q.json", {key: [{"attempt_1": [[0]]}] for key in load_public("arc-agi-2/eval")})
    done = score(run, "--predictions", private, "--public-predictions", tmp_path / "q.json")
    assert (done.status, (run / "scores").exists()) == (2, False)
    assert "predictions for another set" in done.err


def test_one_file_may_answer_both_sets_or_a_larger_one(run, tasks, theirs, score, tmp_path):
    both = write_predictions(tmp_path / "p.json", tasks | theirs, theirs)
    assert score(run, "--predictions", both, "--public-predictions", both).status == 0
    assert (read_scores(run)["gap"], read_scores(run)["warnings"]) == (1, [])
    assert "ids that the set lacks" in score(run, "--predictions", both, "--no-public").out


def test_a_turned_and_recoloured_training_task_is_a_public_one(run, tasks, mark):
    def changed(pair):
        return Pair(*(tuple(tuple(9 - c for c in row) for row in g[::-1]) for g in (pair.input, pair.output)))

    public = load_public(EVALUATION_SET.replace("eval", "train"))["045e512c"]
    write_run(run, tasks | {"t5": Task(tuple(map(changed, public.train)), tuple(map(changed, public.test)))})
    assert "1 of the 6 private tasks are in the public sets" in mark({"t1": []}).out


@pytest.mark.parametrize("flag", ["--predictions", "--control"])
def test_a_huge_input_is_refused_unread(run, tasks, theirs, score, tmp_path, flag):
    both = write_predictions(tmp_path / "p.json", tasks | theirs, [])
    with (tmp_path / "huge.json").open("wb") as stream:
        stream.truncate(MAX_INPUT_BYTES + 1)
    done = score(run, "--predictions", both, "--public-predictions", both, flag, tmp_path / "huge.json")
    assert (done.status, "larger than 64 MiB" in done.err) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(run, tasks, score, tmp_path, encoding):
    path = write_predictions(tmp_path / "p.json", tasks, tasks)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=1), encoding=encoding, newline="\r\n")
    score(run, "--predictions", path, "--no-public")
    assert read_scores(run)["private"]["score"] == 1
