"""Run the demo or the tests on a machine that has only Python: `python bootstrap.py demo|test`.

The first call makes `.venv` beside this file and installs the project in it.
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# name: (what to install, what to run)
COMMANDS = {
    "demo": (".", ["demo_tasks.py"]),
    "test": (".[dev]", ["-m", "pytest", "-n", "auto"]),
}


def install(name: str, requirement: str) -> int:
    project = (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed-{name}"
    if stamp.exists() and stamp.read_bytes() == project:
        return 0
    print(f"Installing into {VENV} ...", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    status = subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", requirement], cwd=ROOT)
    if status == 0:
        stamp.write_bytes(project)
    return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=COMMANDS)
    parser.add_argument("rest", nargs=argparse.REMAINDER, help="passed on")
    args = parser.parse_args()
    if sys.version_info < (3, 11):  # noqa: UP036 (any Python may run this file)
        parser.error(f"Python 3.11 or newer is needed, and this is {sys.version.split()[0]}")
    requirement, arguments = COMMANDS[args.command]
    return install(args.command, requirement) or subprocess.call([PYTHON, *arguments, *args.rest], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
