"""The ways in which real servers misbehave, as the loopback endpoint acts them out."""

import json
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Response:
    """An HTTP response as it is sent. A `body` that is not text goes as JSON."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)

    def content(self):
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


def error(status, message, code=None, headers=None):
    return Response(status, {"error": {"message": message, "code": code}}, headers or {})


def choice(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, **message}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


# No reply is finished, so the same request must come again and no attempt may be lost.
HTTP_FAULTS = {
    "rate_limit": error(429, "Rate limit reached.", "rate_limit_exceeded", {"Retry-After": "0.1"}),
    "server_error": error(500, "The server had an error while processing your request."),
    "bad_gateway": Response(502, "<html><h1>502 Bad Gateway</h1></html>"),
    "html_body": Response(200, "<html>Just a moment...</html>"),
    "empty_body": Response(200, ""),
}
CONNECTION_FAULTS = ("timeout", "dropped", "cut_body")
TRANSIENT = (*HTTP_FAULTS, *CONNECTION_FAULTS)

_DRAFT = '```python\nRULE = "draft"\ndef transform(grid): pass\n```\n{"category": "x", "rules": []}'
# The answer is there, and must be found.
ODD = {
    "think": lambda text: f"<think>Perhaps:\n{_DRAFT}\nNo.</think>\n\n{text}",
    "prose": lambda text: f"Sure! Here is my answer {{as asked}}:\n\n{text}\n\nI hope that [helps].",
    "several_blocks": lambda text: (
        f"The plan:\n```text\n1. look\n```\n{text}\nUse:\n```python\nprint(1)\n```"
    ),
}

# The call is finished and paid for, but its reply is of no use.
SPOILED = {
    "truncated": choice('{"rules": ["Move every', "length"),
    "null_content": choice(None),
    "refusal": choice(None, refusal="I cannot help with that."),
    "error_in_200": {"error": {"message": "Provider returned error", "code": 502}},
    "wrong_shape": choice('[{"rules": 7, "category": ["x"], "mechanic": 1, "description": null}]'),
}

FAULTS = (*TRANSIENT, *ODD, *SPOILED)

# Trying again never helps. The first repeats the credentials, as some servers do.
FATAL = {
    "bad_key": lambda request: error(401, f"Incorrect API key provided: {request.authorization}"),
    "unknown_model": lambda request: error(
        404, f"The model `{request.body.get('model')}` does not exist.", "model_not_found"
    ),
    "no_quota": lambda _: error(429, "You exceeded your current quota.", "insufficient_quota"),
    "no_credit": lambda _: error(402, "This request requires more credits."),
    "small_context": lambda _: error(400, "the request exceeds the available context size"),
    "no_v1": lambda _: Response(404, "404 page not found"),
    "no_v1_lm_studio": lambda _: Response(
        200, {"error": "Unexpected endpoint or method. Returning 200 anyway"}
    ),
}
