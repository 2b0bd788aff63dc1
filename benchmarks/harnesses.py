"""Whether the examples for other harnesses give our score: `python -m benchmarks.harnesses VENV`.

VENV is a virtual environment with `lm-eval[api]`, `inspect-ai` and `openai`. All three ask a loopback model.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import taskspec
from arcgen.core.seeds import derive_rng
from arcgen.core.terminal import show_table
from arcgen.sets.public import load_public
from arcgen.sets.records import task_records, write_records
from tests.loopback import KEY, Loopback

ROOT = Path(__file__).parent.parent
# Of the ARC-AGI-2 evaluation set, where many tasks have several tests.
TASKS = 40

_WRONG = ("I see no rule.", "```\n0\n```")
_RIGHT = ("Let me think.\n\nThe output is:\n```\n{}\n```", "<think>11\n11</think>\n{}")


def _model(targets: dict[str, str]) -> Callable[[Any], str]:
    """Its reply depends only on the prompt, and on how often that was asked. Another prompt is an error."""
    asked: Counter[str] = Counter()

    def reply(request: Any) -> str:
        asked[request.prompt] += 1
        forms = derive_rng(request.prompt, asked[request.prompt]).choices((_RIGHT, _WRONG), (1, 2))[0]
        return derive_rng(request.prompt).choice(forms).format(targets[request.prompt])

    return reply


def _ours(run: Callable[..., None], venv: Path, work: Path, url: str) -> float:
    run(
        sys.executable, ROOT / "score_tasks.py", "tasks.jsonl", "--no-public", "--model", "m", "--out", "ours"
    )
    return float(_read(work, "ours/scores.json")["private"]["score"])


def _lm_eval(run: Callable[..., None], venv: Path, work: Path, url: str) -> float:
    task = ["--include_path", ROOT / "examples/lm_eval_task", "--tasks", "arc_private"]
    model = ["--model", "local-chat-completions", "--model_args", f"model=m,base_url={url}/chat/completions"]
    flags = ["--metadata", '{"path": "tasks.jsonl"}', "--apply_chat_template", "--output_path", "lm"]
    run(venv / "bin/lm_eval", *task, *model, *flags)
    return float(_read(work, "lm/*/results_*.json")["results"]["arc_private"]["score,attempts"])


def _inspect(run: Callable[..., None], venv: Path, work: Path, url: str) -> float:
    task = [os.path.relpath(ROOT / "examples/inspect_task.py", work), "-T", f"path={work / 'tasks.jsonl'}"]
    model = ["--model", "openai-api/loopback/m", "--model-base-url", url]
    run(venv / "bin/inspect", "eval", *task, *model, "--log-format", "json", "--display", "none")
    [scorer] = _read(work, "logs/*.json")["results"]["scores"]
    return float(scorer["metrics"]["mean_over_tasks"]["value"])


def _read(work: Path, pattern: str) -> Any:
    [path] = work.glob(pattern)
    return json.loads(path.read_bytes())


def main(venv: Path, work: Path) -> int:
    tasks = dict(islice(load_public("arc-agi-2/eval").items(), TASKS))
    write_records(work / "tasks.jsonl", tasks)
    records = [record for key, task in tasks.items() for record in task_records(key, task)]
    targets = {taskspec.render(record): record["targets"][0] for record in records}
    rows = []
    for name, harness in {
        "score_tasks.py": _ours,
        "lm-evaluation-harness": _lm_eval,
        "Inspect": _inspect,
    }.items():
        with Loopback(_model(targets)) as server:
            env = (
                os.environ
                | server.env
                | {"PYTHONPATH": str(ROOT), "LOOPBACK_API_KEY": KEY, "HF_HUB_OFFLINE": "1"}
            )

            def run(*command: str | Path, env: dict[str, str] = env) -> None:
                subprocess.run(command, env=env, cwd=work, check=True, stdout=subprocess.DEVNULL)

            rows.append([name, f"{harness(run, venv, work, server.url):.9f}", len(server.chats)])
    show_table(f"{len(tasks)} tasks, {len(records)} test pairs", ["Harness", "Score", "Calls"], rows)
    return int(len({row[1] for row in rows}) > 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(sys.argv[1]).absolute(), Path(folder)))
