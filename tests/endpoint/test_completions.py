import pytest

from arcgen.endpoint.completions import Completion
from arcgen.endpoint.faults import Fault, Kind, server_fault


def test_of_several_replies_in_one_stream_only_the_first_is_read():
    completion = Completion()
    for index, text in (0, "12"), (1, "56"), (1, "\n78"), (0, "\n34"):
        completion.add({"choices": [{"index": index, "delta": {"content": text}}]})
    for index, reason in (0, "stop"), (1, "length"):
        completion.add({"choices": [{"index": index, "delta": {}, "finish_reason": reason}]})
    assert (completion.text, completion.problem(0)) == ("12\n34", None)


def test_a_choice_without_a_message_is_no_attempt():
    completion = Completion()
    completion.add({"choices": [{"text": "12", "finish_reason": "stop"}]})
    with pytest.raises(Fault, match="without a message"):
        completion.problem(0)


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        ({"message": "The content_filter service is unavailable"}, Kind.FAILED),
        ({"message": "Could not check whether the input is flagged", "type": "server_error"}, Kind.FAILED),
        ({"message": "The contents are not filtered", "code": "content_filter_error"}, Kind.FAILED),
        ({"message": "The prompt was flagged", "code": "content_filter"}, Kind.FILTERED),
    ],
)
def test_a_filter_that_is_out_of_order_has_refused_nothing(error, kind):
    assert server_fault(200, error).kind is kind
