import json

import pytest

from arcgen.core.errors import InputError
from arcgen.sets.review import rejected_ids

REVIEW = {
    "set": "gen_1",
    "verdicts": {
        "b": {"verdict": "reject", "note": "trop facile, déjà vu"},
        "c": {"verdict": "keep", "note": "reject"},
        "d": {"verdict": None, "note": "look again"},
        "a": {"verdict": "reject", "note": ""},
    },
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_a_review_as_editors_save_it(tmp_path, encoding):
    path = tmp_path / "review (1).json"
    path.write_text(json.dumps(REVIEW, indent=4, ensure_ascii=False), encoding=encoding, newline="\r\n")
    assert rejected_ids(path) == ["b", "a"]


def test_reads_verdicts_typed_by_hand(tmp_path):
    path = tmp_path / "review.json"
    path.write_text('{"verdicts": {"a": "Reject ", "b": "keep", "c": {"verdict": "REJECT"}, "d": ""}}')
    assert rejected_ids(path) == ["a", "c"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"verdicts": {"a": "rejet"}}', "task a: the verdict must be"),
        ('{"verdicts": {"a": {"verdikt": "reject"}}}', "task a: the verdict must be"),
        ('{"verdicts": {"a": {"verdict": false}}}', "task a: the verdict must be"),
        ('{"a": [{"attempt_1": [[1]]}]}', "not a review"),
        ('{"verdicts": {"a": "reject", "a": "keep"}}', "'a' appears twice"),
        ('{"verdicts": {"a": ["reject"]}}', "task a: the verdict must be"),
        ("[]", "not a review"),
        ('{"verdicts": {', "not valid JSON"),
    ],
)
def test_anything_else_is_refused_with_its_cause(tmp_path, text, message):
    path = tmp_path / "review.json"
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        rejected_ids(path)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "review.json").open("wb") as stream:
        stream.truncate(17 * 2**20)
    with pytest.raises(InputError, match="larger than 16 MiB"):
        rejected_ids(tmp_path / "review.json")
