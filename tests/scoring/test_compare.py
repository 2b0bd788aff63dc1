import csv

import pytest
from PIL import Image

from arcgen.core.errors import InputError
from arcgen.scoring.comparison.compare import compare
from arcgen.scoring.comparison.trend import expectations
from arcgen.scoring.score import score as score_solver
from arcgen.scoring.settings import ScoreSettings
from tests.scoring.sets import knowing, make_task, make_tasks, write_predictions, write_reference, write_run

pytestmark = pytest.mark.usefixtures("no_chart")
ODD_NAME = "=SUM(A1)|<b>_x_ 50% $\\input{a}$ 模型\n\x1b"


@pytest.fixture
def no_figure(monkeypatch):
    monkeypatch.setattr(
        "arcgen.scoring.comparison.figure.comparison_figure", lambda _: {"pdf": b"", "png": b""}
    )


def scored(run, name, *tasks, **flags):
    return score_solver(run, knowing(*tasks), ScoreSettings(name=name, **flags)).folder


def test_the_table_and_the_figure_show_who_stands_out(tmp_path, score):
    ours, theirs = make_tasks(60), {f"p{number}": make_task(1000 + number) for number in range(60)}
    run = write_run(tmp_path / "run", ours)
    write_reference(run, theirs)
    field = {"a": (12, 9), "b": (21, 18), "c": (30, 26), "_d": (39, 36), "e": (48, 45), ODD_NAME: (45, 6)}
    for name, (public, private) in field.items():
        scored(run, name, *list(theirs.values())[:public], *list(ours.values())[:private])
    out = tmp_path / "paper"
    done = score("--compare", run, "--out", out)
    assert (done.status, done.out.count("stands out: its private score is below")) == (0, 1)
    assert "\x1b" not in done.out

    with (out / "comparison.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["stands_out"] for row in rows] == ["", "below", "", "", "", ""]
    assert rows[1]["solver"].startswith("'=SUM(A1)|<b>")
    assert [float(rows[1][name]) for name in ("public", "private", "gap")] == [0.75, 0.1, 0.65]
    assert float(rows[1]["expected"]) == pytest.approx(0.7, abs=0.02)
    markdown, latex = ((out / f"comparison.{kind}").read_text(encoding="utf-8") for kind in ("md", "tex"))
    assert r"| =SUM(A1)\|\<b\>\_x\_ 50% \$\\input{a}\$ 模型 \\x1b | 75.0 (62.1 to 85.3) |" in markdown
    assert r"\_x\_ 50\% \$\textbackslash{}input\{a\}\$" in latex
    cells = latex.splitlines()[7].split(" & ")
    assert (cells[0], "$80.0$" in cells[1], "$(67.7, 89.2)$" in cells[1]) == ("e", True, True)
    assert Image.open(out / "comparison.png").width == 1020
    pdf = (out / "comparison.pdf").read_bytes()
    assert (pdf[:5], b"/Type3" in pdf) == (b"%PDF-", False)


def test_a_trend_needs_enough_solvers_that_differ():
    assert expectations([(0.1, 0.1), (0.3, 0.3), (0.5, 0.5), (0.7, 0.1)], (400, 400)) == [None] * 4
    assert expectations([(0, 0)] * 6, (400, 400)) == [None] * 6
    [*_, on_a_line] = expectations([(x, x) for x in (0.1, 0.3, 0.7, 0.9, 0.5)], (400, 400))
    assert on_a_line.low < 0.45 < 0.55 < on_a_line.high


def test_one_that_stands_out_does_not_hide_another():
    points = [*((x, x - 0.05) for x in (0.1, 0.2, 0.3, 0.5, 0.6, 0.8)), (0.7, 0.05), (0.4, 0.18)]
    ranges = expectations(points, (400, 400))
    assert [y < one.low for one, (_, y) in zip(ranges, points, strict=True)] == [False] * 6 + [True] * 2
    assert ranges[3].value == pytest.approx(0.45, abs=0.02)


def test_scores_of_different_tasks_are_refused(run, tasks, theirs, tmp_path):
    first = scored(run, "first")
    others = {
        "different private tasks": scored(run, "part", limit=3),
        "different public tasks": scored(run, "few", limit=6),
        "no public score": scored(run, "alone", no_public=True),
    }
    write_reference(run, {"p0": theirs["p0"]})
    others["different references"] = scored(run, "elsewhere")
    others["different sets"] = scored(write_run(run, tasks | {"t1": make_task(77)}), "later")
    for words, other in others.items():
        with pytest.raises(InputError, match=words):
            compare([first, other], tmp_path / "paper")
    assert not (tmp_path / "paper").exists()


def test_an_edited_table_is_not_replaced(run, theirs, tmp_path, no_figure):
    first = scored(run, "m", out=tmp_path / "one")
    compare(first, tmp_path / "paper")
    both = [first, scored(run, "m", out=tmp_path / "two", attempts=1), first / "scores.json"]
    assert [row.name for row in compare(both, tmp_path / "paper").rows] == ["m (one)", "m (two)"]
    assert "| Attempts |" in (tmp_path / "paper/comparison.md").read_text()
    (tmp_path / "paper/comparison.tex").write_text("mine")
    with pytest.raises(InputError, match=r"comparison\.tex is not as a comparison wrote it"):
        compare(both, tmp_path / "paper")
    assert (tmp_path / "paper/comparison.tex").read_text() == "mine"


def test_compare_takes_only_out(run, score):
    assert "needs --out" in score("--compare", run).err
    assert "leave out --limit" in score("--compare", run, "--out", "x", "--limit", 3).err
    assert "holds no scores.json" in score("--compare", run, "--out", "x").err


def test_an_earlier_effort_has_its_row_and_what_is_left_out_is_named(run, theirs, server, score, no_figure):
    def measure(effort, *flags):
        assert score(run, "--model", "m", "--reasoning-effort", effort, *flags).status == 0

    measure("none", "--limit", 2)
    measure("low", "--attempts", 1)
    measure("low")
    server.key = {}
    measure("high")
    done = score("--compare", run, "--out", run / "paper")
    with (run / "paper" / "comparison.csv").open(encoding="utf-8", newline="") as stream:
        rows = {row["solver"]: (row["attempts"], float(row["private"])) for row in csv.DictReader(stream)}
    assert rows == {"m (reasoning_effort low)": ("2", 1), "m (reasoning_effort high)": ("2", 0)}
    [fewer_attempts, fewer_tasks] = [line for line in done.err.splitlines() if line.startswith("Left out")]
    assert "has a later result" in fewer_attempts
    assert "different private tasks" in fewer_tasks

    folder = run / "scores" / "m"
    named = compare([folder, folder / "earlier" / "2"], run / "paper")
    assert sorted(row.attempts for row in named.rows) == [1, 2, 2]


def test_what_is_published_names_no_local_path(run, tasks, theirs, server, score, no_figure, tmp_path):
    home = tmp_path / "alice"
    assert score(run, "--model", home / "weights.gguf").status == 0
    private = write_predictions(home / "p.json", {"t0": tasks["t0"], "odd": tasks["t1"]}, ())
    public = write_predictions(home / "q.json", theirs, ())
    outs = [home / place / "out" for place in "ab"]
    for out in outs:
        assert score(run, "--predictions", private, "--public-predictions", public, "--out", out).status == 0
    names = [row.name for row in compare([run, *outs], tmp_path / "paper").rows]
    assert names == ["weights.gguf", "p.json (2)", "p.json (3)"]
    texts = [(tmp_path / "paper" / f"comparison.{kind}").read_text("utf-8") for kind in ("md", "csv", "tex")]
    assert "have no entry" in texts[0]
    assert not any("alice" in text or "pytest" in text for text in texts)
