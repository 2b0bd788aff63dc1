import gc
import os
import subprocess
import sys

from arcgen.core.processes import process_pool

SHOW = "import gc, os; print(gc.get_threshold()[0], os.environ.get('OPENBLAS_NUM_THREADS'))"
RUN_A_SCRIPT = "from arcgen.core.terminal import command; command(lambda argv: 0)()"


def settings_after(code, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    command = [sys.executable, "-c", f"{code}\n{SHOW}"]
    return subprocess.check_output(command, env=inherited | environment, text=True).split()


def test_the_api_leaves_its_callers_process_alone():
    use_api = "from arcgen import api; api.category_plan(api.load_reference(), 4, 0)"
    assert settings_after(use_api) == settings_after("pass")


def test_a_script_is_tuned_but_keeps_the_users_thread_count():
    assert settings_after(RUN_A_SCRIPT) == ["50000", "1"]
    assert settings_after(RUN_A_SCRIPT, OPENBLAS_NUM_THREADS="3") == ["50000", "3"]


def test_a_worker_is_tuned():
    with process_pool(1) as pool:
        assert pool.submit(gc.get_threshold).result()[0] == 50_000
