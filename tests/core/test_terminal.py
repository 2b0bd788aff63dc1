import io
import sys
import unicodedata
from concurrent.futures import BrokenExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arcgen.core import terminal
from arcgen.core.errors import InputError, Stopped
from arcgen.core.terminal import command, notice, printable, progress, result, show_table


def stream(encoding):
    return io.TextIOWrapper(io.BytesIO(), encoding=encoding)


def test_results_go_to_stdout_and_notices_to_stderr_without_controls(capsys):
    result("a\x1b[2Jb")
    notice("c\rd\u202e")
    assert tuple(capsys.readouterr()) == ("a\\x1b[2Jb\n", "c\\rd\\u202e\n")


def test_letters_are_spelt_out_only_where_the_stream_lacks_them():
    assert printable("größe", stream("utf-8")) == "größe"
    assert printable("größe", stream("ascii")) == "gr\\xf6\\xdfe"


@given(st.text(st.characters(exclude_categories=())))
def test_no_text_keeps_a_control_character_but_the_line_break(text):
    shown = printable(text, stream("utf-8")).replace("\n", "")
    assert not {"Cc", "Cs"} & set(map(unicodedata.category, shown))


def test_table_cells_are_never_markup(capsys):
    show_table("[b]Title", ["[red]Name", "Count"], [["[/oops] :smile: \x07", 12]])
    shown = capsys.readouterr().out
    assert all(text in shown for text in ("[b]Title", "[red]Name", "[/oops] :smile: \\x07", "12"))


def test_progress_in_a_log_is_an_occasional_line(capsys, monkeypatch):
    now = [0]
    monkeypatch.setattr(terminal, "monotonic", lambda: now[0])
    with progress("Working", 25) as show:
        for second in range(25):
            now[0] = second
            show(second, "fine")
    assert tuple(capsys.readouterr()) == ("", "Working 10/25 fine\nWorking 20/25 fine\n")


def test_progress_on_a_terminal_is_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "120")
    with progress("Working", 5) as show:
        show(3, "[/oops]")
    shown = capsys.readouterr().err
    assert "3/5" in shown
    assert "[/oops]" in shown


@pytest.mark.parametrize(
    ("error", "status", "line"),
    [
        (InputError("bad file"), 2, "error: bad file"),
        (Stopped("budget spent"), 1, "error: budget spent"),
        (PermissionError(13, "Permission denied", "out.json"), 1, "error: out.json: Permission denied"),
        (MemoryError(), 1, "error: out of memory; give the command a smaller input, or more memory"),
        (BrokenExecutor(), 1, "error: a worker process was killed, most likely because memory ran out"),
        (KeyboardInterrupt(), 130, "Interrupted."),
    ],
)
def test_a_command_ends_in_one_line_and_the_shared_status(capsys, error, status, line):
    @command
    def main(argv):
        raise error

    assert main([]) == status
    assert tuple(capsys.readouterr()) == ("", f"{line}\n")


def test_a_command_passes_on_its_status_and_does_not_hide_bugs():
    assert command(len)(["a"]) == 1
    with pytest.raises(TypeError):
        command(len)(None)
