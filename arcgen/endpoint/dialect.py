"""The body of a chat request, in the form that this server takes."""

import re
import threading
from collections.abc import Sequence
from typing import Any

from arcgen.core.terminal import notice
from arcgen.endpoint.faults import Fault
from arcgen.endpoint.options import LIMIT_FIELDS, EndpointOptions
from arcgen.endpoint.replies import Message


class Dialect:
    """Starts with what most servers take, and learns from refusals, which cost nothing."""

    def __init__(self, options: EndpointOptions) -> None:
        self._options = options
        self._streams = options.stream
        self._asks_for_usage = True
        # Ollama silently ignores the newer name, whereas OpenAI refuses this one and says so.
        self._limit_field = "max_tokens"
        self._is_settled = False
        self._lock = threading.Lock()

    def body(self, messages: Sequence[Message], limit: int | None = None) -> dict[str, Any]:
        """`limit` replaces the user's output limit."""
        options = self._options
        body = {"model": options.model, "messages": list(messages), **options.optional_parameters()}
        if limit := limit or options.max_output_tokens:
            body = {name: value for name, value in body.items() if name not in LIMIT_FIELDS}
            body[self._limit_field] = limit
        if options.service_tier:
            body["service_tier"] = options.service_tier
        if self._streams:
            body["stream"] = True
            if self._asks_for_usage:
                body["stream_options"] = {"include_usage": True}
        return body

    def settle(self) -> None:
        """The server has taken a request, so a later refusal is not about streaming, whatever its words."""
        self._is_settled = True

    def learn(self, body: dict[str, Any], fault: Fault) -> None:
        """If the server refused a field that this tool chose, do without it from now on."""
        with self._lock:
            if "max_tokens" in body and "max_completion_tokens" in fault.detail:
                self._limit_field = "max_completion_tokens"
            elif self._is_settled:
                return
            elif "stream_options" in body and re.search("stream_options|include_usage", fault.detail):
                self._asks_for_usage = False
            elif self._streams and re.search(r"\bstream(ing)?\b", fault.detail, re.IGNORECASE):
                self._streams = False
                notice(f"The server will not stream ({fault.detail}); going on without.")
