"""instructions.md, followed command by command from an empty folder."""

import json
import re
import shlex

import pytest

from tests.helpers import ROOT, run_script
from tests.loopback import Loopback


@pytest.mark.slow
def test_the_instructions_lead_to_a_table_a_figure_and_a_card(tmp_path, monkeypatch):
    monkeypatch.delenv("ARCGEN_DATA_DIR")
    text = (ROOT / "instructions.md").read_text(encoding="utf-8").replace("--n 400", "--n 24")
    blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    commands = [shlex.split(line, comments=True) for block in blocks for line in block.splitlines()]
    known = {}
    with Loopback(lambda request: None if request.job else "```\n1\n```") as server:
        env = {}
        for words in commands:
            if words[0] == "export":
                env = server.env
            if words[0] != "python" or not words[1].endswith(".py"):
                continue
            process = run_script(*(known.get(word, word) for word in words[1:]), env=env, cwd=tmp_path)
            assert process.returncode == 0, (words, process.stderr)
            if words[1].startswith("generate") and "--dry-run-plan" not in words:
                known["RUN"] = process.stdout.splitlines()[-1]
                known["FINGERPRINT"] = re.search(r"\b[0-9a-f]{64}\b", process.stdout)[0]
                run = tmp_path / known["RUN"]
                first = next(iter(json.loads((run / "tasks.json").read_text())))
                (tmp_path / "review.json").write_text(json.dumps({"verdicts": {first: "reject"}}))
    assert server.chats
    assert {path.suffix for path in tmp_path.glob("paper/comparison.*")} == {
        ".md",
        ".csv",
        ".tex",
        ".pdf",
        ".png",
    }
    card, table = (
        path.read_text(encoding="utf-8") for path in (run / "CARD.md", tmp_path / "paper/comparison.md")
    )
    assert known["FINGERPRINT"] in card and known["FINGERPRINT"][:12] in table
    assert len(list(tmp_path.glob("handout/*.json"))) == 24
