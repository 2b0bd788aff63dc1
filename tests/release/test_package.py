"""The project as pip installs it, used from an empty folder."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.slow

COMMANDS = [
    name.removeprefix("arcgen-")
    for name in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
]


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "ARCGEN_DATA_DIR"}
    process = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT, cwd=folder)
    return next((folder / "dist").glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_commands_work_outside_the_checkout(source, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    scripts = sysconfig.get_path("scripts", "venv", {"base": tmp_path / "venv"})
    python = shutil.which("python", path=scripts)
    run(python, "-m", "pip", "install", "--quiet", source(tmp_path), cwd=tmp_path)
    empty = tmp_path / "empty"
    empty.mkdir()

    def arcgen(name, *flags):
        return run(shutil.which(f"arcgen-{name}", path=scripts), *flags, cwd=empty)

    assert all("usage" in arcgen(name, "--help") for name in COMMANDS)
    assert "arc_grid" in arcgen("taskspec")
    arcgen("label")
    arcgen("describe")
    arcgen("demo")
    folder = next(empty.glob("data/generations_stratified/gen_*"))
    assert len(list(folder.glob("images/*.png"))) == 32 and (folder / "images/index.html").exists()
    arcgen("audit", folder)
    arcgen("taskspec", folder / "tasks.jsonl")

    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/python-api.md").read_text(), re.DOTALL)[1]
    (empty / "example.py").write_text(example)
    assert run(python, "example.py", cwd=empty).startswith("0 faults\n")
