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


def events(body, with_usage):
    """A chat completion as the events of a stream. One of an odd shape goes as a single event."""
    match body:
        case {"choices": [{"message": {"content": str() | None as text} as message} as first], **rest}:
            text, half = text or "", len(text or "") // 2
            deltas = [message | {"content": ""}, {"content": text[:half]}, {"content": text[half:]}]
            about = {name: value for name, value in rest.items() if name not in ("usage", "error")}
            parts = [about | {"choices": [{"delta": delta, "finish_reason": None}]} for delta in deltas]
            last = {"choices": [{"delta": {}, "finish_reason": first["finish_reason"]}]}
            parts.append(about | last | ({"error": rest["error"]} if "error" in rest else {}))
            counts = [{"choices": [], "usage": rest["usage"]}] if with_usage and "usage" in rest else []
            return parts + counts
    return [body]


# The server's doing and not the model's, so the same request must come again and no attempt may be lost.
HTTP_FAULTS = {
    "rate_limit": error(429, "Rate limit reached.", "rate_limit_exceeded", {"Retry-After": "0.1"}),
    "credit_in_flight": error(402, "Insufficient credits for now.", 402, {"Retry-After": "0.01"}),
    "server_error": error(500, "The server had an error while processing your request."),
    "moderation_down": error(503, "The moderation service is down; no content_filter ran."),
    "bad_gateway": Response(502, "<html><h1>502 Bad Gateway</h1></html>"),
    "html_body": Response(200, "<html>Just a moment...</html>"),
    "empty_body": Response(200, ""),
    "error_in_200": error(200, "Provider returned error", 502),
}
# The same, for chat calls only. Some have a part of a reply, which must not be used.
_PART = "```\n00\n00\n```"
CHAT_FAULTS = {
    "no_choices": Response(200, {"choices": []}),
    "aborted": Response(200, choice(_PART, "abort")),
    "finished_by_error": Response(200, choice(_PART, "error")),
    "out_of_resources": Response(200, choice(_PART, "insufficient_system_resource")),
    "never_finished": Response(200, choice(_PART, None)),
    "error_in_mid_stream": Response(200, choice(_PART, None) | {"error": {"message": "Lost", "code": 502}}),
    "no_flex_capacity": error(429, "Resource unavailable.", "resource_unavailable"),
}
# A "timeout" is silent from the start. The last two break off in the middle of the reply.
CONNECTION_FAULTS = ("timeout", "dropped", "cut_body", "stalled")
TRANSIENT = (*HTTP_FAULTS, *CHAT_FAULTS, *CONNECTION_FAULTS)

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
    "only_reasoning": choice("", reasoning_content="Let me see."),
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
    "litellm_budget": lambda _: Response(
        400, {"error": {"message": "Current cost: 10.2, Max budget: 10", "type": "budget_exceeded"}}
    ),
    "azure_deployment": lambda _: error(404, "The API deployment does not exist.", "DeploymentNotFound"),
    "responses_only": lambda _: error(404, "This model is only supported in v1/responses."),
    "small_context": lambda _: error(400, "the request exceeds the available context size"),
    "no_v1": lambda _: Response(404, "404 page not found"),
    "no_v1_lm_studio": lambda _: Response(
        200, {"error": "Unexpected endpoint or method. Returning 200 anyway"}
    ),
}
