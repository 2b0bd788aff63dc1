import errno
import os
from pathlib import Path

import pytest

from arcgen.core import storage
from arcgen.core.errors import InputError
from arcgen.core.storage import make_private, read_json, write_file, write_json


def test_the_data_folder_follows_the_environment(monkeypatch, data_dir):
    assert storage.data_dir() == data_dir
    monkeypatch.setenv("ARCGEN_DATA_DIR", "")
    assert storage.data_dir() == Path("data")


@pytest.mark.parametrize("indent", [1, None])
def test_json_comes_back_as_written(tmp_path, indent):
    path, value = tmp_path / "new" / "file.json", {"rule": "größer \ud800", "grid": [[1, 2]]}
    write_json(path, value, indent=indent)
    assert read_json(path) == value


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "file.txt"
    write_file(path, "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_file(path, "new")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_saved_on_windows_reads_alike(tmp_path, encoding):
    (tmp_path / "file.json").write_text('{"a":\r\n"é"}', encoding=encoding)
    assert read_json(tmp_path / "file.json") == {"a": "é"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"{", "not valid JSON"),
        (b"\x89PNG", "not valid JSON"),
        (b"[" * 10**6, "nested"),
    ],
    ids=["missing", "cut", "binary", "deep"],
)
def test_an_unreadable_file_is_named(tmp_path, content, message):
    if content:
        (tmp_path / "file.json").write_bytes(content)
    with pytest.raises(InputError, match=rf"file\.json: .*{message}"):
        read_json(tmp_path / "file.json")


def test_a_private_folder_is_closed_to_others_and_to_git(tmp_path):
    folder = tmp_path / "run"
    folder.mkdir(mode=0o755)
    make_private(folder)
    assert (folder / ".gitignore").read_text() == "*\n"
    if os.name == "posix":
        assert folder.stat().st_mode & 0o077 == (folder / ".gitignore").stat().st_mode & 0o077 == 0


def test_a_file_past_its_limit_or_with_a_key_twice_is_refused(tmp_path):
    path = tmp_path / "file.json"
    path.write_text('{"a": 1}')
    assert read_json(path, limit=8) == {"a": 1}
    with pytest.raises(InputError, match="larger than"):
        read_json(path, limit=7)
    path.write_text('{"x": {"a": 1, "a": 2}}')
    with pytest.raises(InputError, match="'a' appears twice"):
        read_json(path)


def test_a_users_own_gitignore_is_kept(tmp_path):
    (tmp_path / ".gitignore").write_text("mine\n")
    make_private(tmp_path)
    assert (tmp_path / ".gitignore").read_text() == "mine\n"
