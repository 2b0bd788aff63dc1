import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from arcgen.core.errors import InputError, Stopped
from arcgen.core.journal import Journal, peek


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run" / "journal.jsonl"


def numbers(path):
    with Journal(path) as journal:
        return [entry["n"] for entry in journal.entries("reply")]


def test_entries_come_back_by_kind_in_order(path):
    with Journal(path) as journal:
        journal.append("reply", n=1, text="two\nlines\u2028")
        journal.append("verdict", n=2)
        journal.append("reply", n=3)
    assert numbers(path) == [1, 3]


def test_a_crash_at_any_byte_loses_only_the_unfinished_line(path):
    with Journal(path) as journal:
        journal.append("reply", n=1)
        journal.append("reply", n=2)
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        with Journal(path) as journal:
            journal.append("reply", n=3)
        assert numbers(path) == [*[1, 2][: whole[:size].count(b"}")], 3]


def test_a_journal_that_an_editor_saved_keeps_its_last_line(path):
    path.parent.mkdir()
    path.write_bytes(b'\xef\xbb\xbf{"kind":"reply","n":1}\r\n{"kind":"reply","n":2}')
    with Journal(path) as journal:
        journal.append("reply", n=3)
    assert numbers(path) == [1, 2, 3]


def test_threads_do_not_mix_their_lines(path):
    with Journal(path) as journal, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: journal.append("reply", n=n, text="x" * 10_000), range(40)))
    assert sorted(numbers(path)) == list(range(40))


def test_peeking_needs_no_lock(path):
    with Journal(path) as journal:
        journal.append("reply", n=1)
        assert peek(path, "reply") == [{"kind": "reply", "n": 1}]


def test_one_holder_at_a_time(path):
    with Journal(path), pytest.raises(InputError, match="in use"):
        Journal(path)
    assert numbers(path) == []


@pytest.mark.parametrize("damage", [b"{oops\n", b"[1]\n", b'{"n":2}\n', b"\xff\n"])
def test_a_damaged_line_is_named_and_nothing_is_lost(path, damage):
    first, last = b'{"kind":"reply","n":1}\n', b'\r\n{"kind":"reply","n":3}\r\n'
    path.parent.mkdir()
    path.write_bytes(first + damage + last)
    with pytest.raises(InputError, match="line 2 is damaged"):
        Journal(path)
    path.write_bytes(path.read_bytes().replace(damage, b""))
    assert numbers(path) == [1, 3]


def test_a_full_disk_stops_the_work_and_keeps_what_was_written(path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with Journal(path) as journal:
        journal.append("reply", n=1)
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            with pytest.raises(Stopped, match="No space"):
                journal.append("reply", n=2, text="longer than the next entry")
        journal.append("reply", n=3)
    assert numbers(path) == [1, 3]


def test_a_closed_journal_stops_late_writers(path):
    journal = Journal(path)
    journal.close()
    with pytest.raises(Stopped, match="closed"):
        journal.append("reply", n=1)
